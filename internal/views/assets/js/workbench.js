// The workbench's conveniences. Without them the form does the same by reloading.
"use strict";

(() => {
  // Nothing holds on to an element, since the static site draws the page anew without loading it.
  const boxes = (group) => [...document.querySelectorAll(`#${group} .chip input`)];

  // Cues and the camera go together, as they do on the server.
  document.addEventListener("input", ({ target }) => {
    const camera = document.querySelector('#build [value="cw.sense.vision"]');
    if (target.closest("#cues") && boxes("cues").some((box) => box.checked)) camera.checked = true;
    if (!camera.checked) for (const box of boxes("cues")) box.checked = false;
  });

  document.addEventListener("submit", (e) => {
    const { name, value } = e.submitter ?? {};
    if (name !== "all" && name !== "none") return;
    e.preventDefault();
    for (const box of boxes(value)) box.checked = name === "all";
    boxes(value)[0].dispatchEvent(new Event("input", { bubbles: true }));
  });

  // The form's own address names every tick. The server's link is the one to share.
  const link = () => document.getElementById("link");
  function showLink() {
    if (!link()) return;
    if (location.pathname + location.search !== link().pathname + link().search) history.replaceState(null, "", link().href + location.hash);
    for (const back of document.querySelectorAll('.language [name="back"]')) back.value = link().getAttribute("href");
  }
  // A page that is still to be drawn has the link of another device.
  if (!document.documentElement.matches(".undrawn")) showLink();
  document.addEventListener("live", showLink);

  addEventListener("click", async ({ target }) => {
    if (!target.closest("#copy-link")) return;
    const copied = await navigator.clipboard?.writeText(link().href).then(() => true, () => false);
    document.getElementById("copied").hidden = !copied;
    document.getElementById("uncopied").hidden = Boolean(copied);
  });
})();
