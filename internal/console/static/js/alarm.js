// Rings while an alert is on the page, and keeps the screen on while something cooks.
//
//   [data-alert]        rings until it is gone
//   [data-awake]        holds a wake lock, and asks for sound before it is needed
//   [data-allow-sound]  is shown while the browser refuses sound
//   [data-if]           is shown in that state, such as "sound-on" or "awake-none"
"use strict";

(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const cooking = () => all("[data-awake]").length > 0;
  const states = { sound: window.AudioContext ? "" : "none", awake: navigator.wakeLock ? "" : "none" };

  // A viewer cannot acknowledge, but need not listen.
  const muted = new Set();
  try {
    for (const id of sessionStorage.getItem("muted")?.split(" ") ?? []) muted.add(id);
  } catch {} // storage can be turned off
  const ringing = () => all("[data-alert]").filter((e) => !muted.has(e.dataset.alert));

  function show() {
    for (const e of all("[data-if]")) e.hidden = !Object.entries(states).some(([name, state]) => e.dataset.if === `${name}-${state}`);
    for (const e of all("[data-mute]")) e.disabled = muted.has(e.dataset.mute);
    const urgent = ringing().length > 0;
    for (const e of all("[data-allow-sound]")) e.hidden = states.sound !== "off" || !(e.closest("#alarm") ? urgent : !urgent && cooking());
  }

  let audio;
  function askForSound() {
    if (states.sound === "none" || audio?.state === "running") return;
    if (!audio) {
      audio = new AudioContext();
      const note = () => {
        states.sound = audio.state === "running" ? "on" : "off";
        show();
      };
      audio.onstatechange = note;
      setTimeout(note, 500); // sound that is allowed takes a moment to start
    }
    audio.resume().catch(() => {});
  }

  function beep(pitch, at, length) {
    const tone = new OscillatorNode(audio, { type: "square", frequency: pitch });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setTargetAtTime(0.3, at, 0.005);
    volume.gain.setTargetAtTime(0, at + length, 0.01);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + length + 0.1);
  }

  function ring() {
    const alerts = ringing();
    // An iPhone's silent switch mutes all but playback, which in turn pauses other apps' music.
    if (navigator.audioSession) navigator.audioSession.type = alerts.length ? "playback" : "auto";
    if (!alerts.length) return;
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([300, 100, 300]);
    if (audio?.state !== "running") return;
    const grave = alerts.some((e) => e.matches(".grave"));
    const pitches = grave ? [1400, 1000, 1400, 1000, 1400, 1000] : [1050, 1050, 1050];
    pitches.forEach((pitch, i) => beep(pitch, audio.currentTime + i * 0.22, grave ? 0.2 : 0.12));
  }

  // The browser lets go of a lock whenever the page is hidden.
  let lock = null;
  let asking = false;
  async function keepAwake() {
    if (states.awake === "none" || asking) return;
    if (!cooking()) return lock?.released || lock?.release();
    if ((lock && !lock.released) || document.hidden) return;
    asking = true;
    lock = await navigator.wakeLock.request("screen").catch(() => null);
    asking = false;
    states.awake = lock ? "on" : "off";
    show();
  }

  function update() {
    if (cooking() || ringing().length) askForSound();
    keepAwake();
    show();
  }
  update();
  setInterval(ring, 2000);
  for (const name of ["live", "visibilitychange"]) document.addEventListener(name, update);

  // Not on pointerdown: the prompt going away would move the page under the finger.
  for (const name of ["click", "keydown"]) {
    addEventListener(name, ({ target }) => {
      const id = name === "click" && target.closest?.("[data-mute]")?.dataset.mute;
      if (id) {
        muted.add(id);
        try {
          sessionStorage.setItem("muted", [...muted].join(" "));
        } catch {}
      }
      if (document.getElementById("alarm")) askForSound();
      update();
    });
  }

  // Loading the page again would lose what has been typed, and perhaps the right to make a sound.
  document.getElementById("alarm")?.addEventListener("submit", async (e) => {
    e.preventDefault();
    const { submitter } = e;
    const body = new URLSearchParams({ id: submitter.value, back: "/now" });
    const response = await fetch(e.target.getAttribute("action"), { method: "POST", body, signal: AbortSignal.timeout(4000) }).catch(() => null);
    // With the hub out of reach the banner stays, but a person who has seen it is spared the noise.
    muted.add(submitter.value);
    if (response?.ok) {
      submitter.closest("[data-alert]").remove();
      (document.querySelector("#now-alerts button") ?? document.getElementById("main")).focus({ preventScroll: true });
    }
    show();
  });
})();
