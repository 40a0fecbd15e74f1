// Moves a scanned code from the address into its field. Sending it is left to the
// person, so that opening the link uses nothing up.
"use strict";

(() => {
  function takeCode() {
    const [, code] = location.hash.match(/^#(\w{4}-\w{4})$/) ?? [];
    if (!code) return;
    document.getElementById("code").value = code;
    history.replaceState(null, "", location.pathname);
    document.getElementById("pair").focus();
  }
  takeCode();
  addEventListener("hashchange", takeCode);

  // A second tap would drop the answer that has the token, and find the code used.
  const pair = document.getElementById("pair");
  pair.form.addEventListener("submit", () => {
    pair.disabled = true;
    setTimeout(() => (pair.disabled = false), 10_000);
  });
})();
