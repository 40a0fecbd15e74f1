// Stands in for the hub. The console's scripts ask window.fetchPage for a page, and
// the WebAssembly module draws it, in a worker so that typing never waits.
//
// The root's data-state is loading, ready, failed, file or unable. The root has the
// class "undrawn" while the page is not the one that its address asks for.
"use strict";

(() => {
  const root = document.documentElement;
  const { page, ...files } = document.currentScript.dataset;
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  // The explorer's form is not in its address.
  const addressed = page !== "envelope.html";
  root.classList.toggle("undrawn", addressed && location.search !== "");

  // A change that is made before the module can answer would be lost, or stand beside a stale verdict.
  const holdStill = () => document.getElementById("drawn")?.toggleAttribute("inert", root.dataset.state === "loading");
  document.addEventListener("readystatechange", holdStill);
  function enter(state) {
    root.dataset.state = state;
    holdStill();
  }

  async function giveUp(state) {
    enter(state);
    await parsed;
    document.getElementById("offline").hidden = state !== "failed";
    for (const control of document.querySelectorAll("#drawn :is(input, select, textarea, button)")) control.disabled = true;
  }
  if (location.protocol === "file:") return giveUp("file");
  if (!window.WebAssembly || !window.Worker || !window.DecompressionStream) return giveUp("unable");

  const worker = new Worker(files.worker);
  // The worker answers in the order in which it is asked.
  const waiting = [];
  worker.onmessage = ({ data }) => waiting.shift()(data);
  worker.onerror = () => giveUp("failed");
  async function call(message) {
    const { result, error } = await new Promise((resolve) => {
      waiting.push(resolve);
      worker.postMessage(message);
    });
    if (error) throw new Error(error);
    return result;
  }

  enter("loading");
  const start = Object.fromEntries(Object.entries(files).map(([name, address]) => [name, new URL(address, location).href]));
  const started = call({ start });
  started.then(() => enter("ready"), () => giveUp("failed"));

  async function draw(address, body) {
    const form = new URLSearchParams([...(body ?? [])].filter(([, value]) => typeof value === "string"));
    const file = body?.get("file");
    // One byte past the limit is enough to have it refused.
    const upload = file?.name ? new Uint8Array(await file.slice(0, (8 << 20) + 1).arrayBuffer()) : null;
    await started;
    // A typed address may have a ; or a stray %, or not be UTF-8. Written out again, it has none of these faults.
    return call({ draw: [page, root.lang, String(body ? form : new URL(address, location).searchParams), upload] });
  }

  window.fetchPage = async (address, { body } = {}) => {
    const { status, html } = await draw(address, body);
    return new Response(html, { status });
  };
  if (!addressed) return;

  // Loading another page would start the module again, so links and buttons draw this one anew.
  let shown = "";
  async function redraw() {
    const drawn = document.getElementById("drawn");
    const { html } = await draw(location.href).catch(() => ({}));
    if (!html) return giveUp("failed");
    const { id, name, value, selectionStart, selectionEnd, selectionDirection } = document.activeElement;
    const wasInside = drawn.contains(document.activeElement);
    drawn.innerHTML = html;
    root.classList.remove("undrawn");
    const same = [...drawn.querySelectorAll("[id], [name]")].find((e) => (id ? e.id === id : name && e.name === name && e.value === value));
    if (wasInside) (same ?? document.getElementById("main")).focus({ preventScroll: true });
    if (wasInside && typeof selectionStart === "number") same?.setSelectionRange(selectionStart, selectionEnd, selectionDirection);
    document.dispatchEvent(new Event("live"));
  }
  function go(address) {
    history.pushState(null, "", address);
    redraw();
  }

  // The other listeners may still shorten the address.
  document.addEventListener("live", () =>
    queueMicrotask(() => (shown = document.getElementById("language").search = location.search)),
  );
  parsed.then(() => (root.matches(".undrawn") ? redraw() : document.dispatchEvent(new Event("live"))));
  addEventListener("popstate", () => location.search !== shown && redraw());
  addEventListener("click", (e) => {
    const link = e.target.closest("#drawn a");
    if (!link?.getAttribute("href").startsWith(`${page}?`) || e.ctrlKey || e.metaKey || e.shiftKey || e.altKey) return;
    e.preventDefault();
    go(link.href);
  });
  addEventListener("submit", (e) => {
    if (e.defaultPrevented) return;
    e.preventDefault();
    const form = new URLSearchParams(new FormData(e.target));
    if (e.submitter?.name) form.set(e.submitter.name, e.submitter.value);
    go(`${page}?${form}`);
  });
})();
