"use strict";

// There is no button while there is no sheet.
document.getElementById("print")?.addEventListener("click", () => print());
