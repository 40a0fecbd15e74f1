// Moves the points of a trace and writes them into the text box. It judges nothing:
// the form goes to the hub, or to window.fetchPage where there is none, and each element
// marked data-judged is swapped in.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const form = byId("explorer");
  const handles = () => [...form.querySelectorAll(".handle")];
  const tidy = (v) => Math.round(v * 100) / 100;
  const between = (v, low, high) => Math.min(Math.max(v, low), high);

  // Points are in seconds and °C. They are none while the text box is ahead of the chart.
  let points = [];
  let chosen = -1;
  let dragging = false;
  let plot;

  function adopt(focus) {
    points = handles().map((h) => ({ t: Number(h.dataset.t), c: Number(h.getAttribute("aria-valuenow")) }));
    plot = Object.fromEntries(Object.entries(byId("marks")?.dataset ?? {}).map(([name, v]) => [name, Number(v)]));
    choose(Math.min(chosen, points.length - 1), focus);
  }

  function choose(index, focus) {
    chosen = index;
    handles().forEach((h, i) => h.classList.toggle("chosen", i === chosen));
    if (focus) handles()[chosen]?.focus({ preventScroll: true });
    byId("remove-point").disabled = chosen < 0 || points.length < 2;
    byId("add-point").disabled = points.length >= Number(form.dataset.mostHandles);
  }

  // One request is out at a time, and an answer counts only if nothing has changed since.
  let edits = 0;
  let waiting = false;
  let wantsSample = false;
  async function judge() {
    edits++;
    if (waiting) return;
    waiting = true;
    let page, turn;
    do {
      turn = edits;
      const body = new FormData(form);
      if (wantsSample) body.set("sample", "1");
      page = await (window.fetchPage ?? fetch)(form.action, { method: "POST", body, headers: { Accept: "text/html" }, signal: AbortSignal.timeout(30000) })
        .then(async (response) => new DOMParser().parseFromString(await response.text(), "text/html"))
        .catch(() => null);
    } while (turn !== edits);
    waiting = wantsSample = false;
    show(page?.getElementById("explorer") ? page : null);
  }

  function show(page) {
    form.classList.toggle("unjudged", !page);
    byId("unjudged").hidden = Boolean(page);
    if (!page) return void (byId("file").value = "");
    const focused = document.activeElement.matches(".handle");
    for (const next of page.querySelectorAll("[data-judged]")) {
      // The axes stay as they are under a finger.
      if (next.id === "picture" ? !dragging : next.innerHTML !== byId(next.id).innerHTML) byId(next.id).replaceChildren(...next.childNodes);
    }
    for (const next of page.querySelectorAll("[aria-invalid]")) byId(next.id).setAttribute("aria-invalid", next.getAttribute("aria-invalid"));
    for (const id of ["was", "trace"]) {
      const { value } = page.getElementById(id);
      if (byId(id).value !== value) byId(id).value = value;
    }
    byId("file").value = "";
    if (!dragging) adopt(focused);
  }

  function changed() {
    const spots = points.map((p) => [(100 * (p.t - plot.left)) / (plot.right - plot.left), (100 * (p.c - plot.top)) / (plot.bottom - plot.top)]);
    form.querySelector("path.trace").setAttribute("d", `M ${spots.join(" ")}`);
    handles()[chosen]?.setAttribute("cx", `${spots[chosen][0]}%`);
    handles()[chosen]?.setAttribute("cy", `${spots[chosen][1]}%`);
    byId("trace").value = `t,tempC\n${points.map((p) => `${p.t},${p.c}\n`).join("")}`;
    judge();
  }

  // A point cannot pass its neighbours.
  function move(t, c) {
    points[chosen] = { t: between(t, points[chosen - 1]?.t ?? Math.min(0, points[chosen].t), points[chosen + 1]?.t ?? Infinity), c };
    changed();
  }

  function add() {
    if (!points.length || byId("add-point").disabled) return;
    const after = chosen < 0 ? points.length - 1 : chosen;
    const [a, b = { t: a.t + 120, c: a.c }] = points.slice(after);
    points.splice(after + 1, 0, { t: tidy((a.t + b.t) / 2), c: tidy((a.c + b.c) / 2) });
    handles()[after].after(Object.assign(handles()[after].cloneNode(), { id: "" }));
    choose(after + 1, true);
    changed();
  }

  function remove() {
    if (!points[chosen] || points.length < 2) return;
    const gone = handles()[chosen];
    points.splice(chosen, 1);
    gone.remove();
    choose(Math.min(chosen, points.length - 1), true);
    changed();
  }

  byId("add-point").addEventListener("click", add);
  byId("remove-point").addEventListener("click", remove);
  form.addEventListener("focusin", ({ target }) => target.matches(".handle") && choose(handles().indexOf(target)));

  form.addEventListener("keydown", (e) => {
    if (!e.target.matches(".handle") || !points[chosen] || e.altKey || e.ctrlKey || e.metaKey) return;
    const { t, c } = points[chosen];
    const [seconds, degrees] = [5, plot.degree - plot.zero].map((step) => (e.shiftKey ? 10 * step : step));
    const act = {
      ArrowUp: () => move(t, tidy(c + degrees)), ArrowDown: () => move(t, tidy(c - degrees)),
      ArrowLeft: () => move(tidy(t - seconds), c), ArrowRight: () => move(tidy(t + seconds), c),
      Enter: add, Delete: remove, Backspace: remove,
    }[e.key];
    if (!act) return;
    e.preventDefault();
    act();
  });

  // The drag goes by how far the pointer has come, so that a tap only chooses.
  let start;
  form.addEventListener("pointerdown", (e) => {
    if (!e.target.matches(".handle") || !points.length || e.button !== 0) return;
    choose(handles().indexOf(e.target), true);
    e.target.setPointerCapture(e.pointerId);
    dragging = true;
    start = { ...points[chosen], x: e.clientX, y: e.clientY };
  });
  form.addEventListener("pointermove", (e) => {
    if (!dragging || (!start.moved && Math.hypot(e.clientX - start.x, e.clientY - start.y) < 4)) return;
    start.moved = true;
    const marks = byId("marks");
    marks.classList.add("dragging");
    const t = start.t + ((e.clientX - start.x) / marks.clientWidth) * (plot.right - plot.left);
    const c = start.c + ((e.clientY - start.y) / marks.clientHeight) * (plot.bottom - plot.top);
    move(Math.round(between(t, plot.left, plot.right)), Math.round(10 * between(c, plot.bottom, plot.top)) / 10);
  });
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, () => {
      if (dragging) judge();
      dragging = false;
    });
  }
  // Otherwise the page would scroll; touch-action has no effect inside an SVG.
  form.addEventListener("touchstart", (e) => e.target.matches(".handle") && e.preventDefault(), { passive: false });

  let typing;
  form.addEventListener("input", ({ target }) => {
    if (target.matches("#trace, #file")) points = [];
    clearTimeout(typing);
    // An answer that is on its way is out of date already.
    if (waiting) edits++;
    else typing = setTimeout(judge, 250);
  });
  form.addEventListener("submit", (e) => {
    e.preventDefault();
    wantsSample = e.submitter?.name === "sample";
    judge();
  });
  adopt(false);
})();
