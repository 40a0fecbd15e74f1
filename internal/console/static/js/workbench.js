// The workbench's conveniences. Without them the form does the same by reloading.
"use strict";

(() => {
  const form = document.getElementById("build");
  const boxes = (group) => [...document.querySelectorAll(`#${group} .chip input`)];
  const camera = form.querySelector('[value="cw.sense.vision"]');

  // Cues and the camera go together, as they do on the server.
  form.addEventListener("input", ({ target }) => {
    if (target.closest("#cues") && boxes("cues").some((box) => box.checked)) camera.checked = true;
    if (!camera.checked) for (const box of boxes("cues")) box.checked = false;
  });

  form.addEventListener("submit", (e) => {
    const { name, value } = e.submitter ?? {};
    if (name !== "all" && name !== "none") return;
    e.preventDefault();
    for (const box of boxes(value)) box.checked = name === "all";
    boxes(value)[0].dispatchEvent(new Event("input", { bubbles: true }));
  });

  // The form's own address names every tick. The server's link is the one to share.
  const link = () => document.getElementById("link");
  function showLink() {
    if (location.href !== link().href) history.replaceState(null, "", link().href + location.hash);
    document.querySelector('.language [name="back"]').value = link().getAttribute("href");
  }
  showLink();
  document.addEventListener("live", () => {
    if (location.pathname !== link().pathname) showLink();
  });

  addEventListener("click", async ({ target }) => {
    if (!target.closest("#copy-link")) return;
    const copied = await navigator.clipboard?.writeText(link().href).then(() => true, () => false);
    document.getElementById("copied").hidden = !copied;
    document.getElementById("uncopied").hidden = Boolean(copied);
  });
})();
