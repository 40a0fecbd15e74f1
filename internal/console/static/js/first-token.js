// Only the first press gets the token, and a second would throw its answer away.
"use strict";

document.getElementById("first-token")?.addEventListener("submit", ({ submitter }) => (submitter.disabled = true));
