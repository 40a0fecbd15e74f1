// A second press would throw away the answer to the first, which alone has the secret.
"use strict";

document.getElementById("replace")?.addEventListener("submit", ({ submitter }) => (submitter.disabled = true));
