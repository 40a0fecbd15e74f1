// The WebAssembly module is committed once, where the Go program embeds it. The build copies it
// into the package. COOKWALA_CHECKOUT names the repository, if this folder is not inside it.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";

mkdirSync("dist/wasm", { recursive: true });
for (const name of ["cookwala.wasm.gz", "wasm_exec.js", "NOTICES.txt"]) {
  copyFileSync(join(env.COOKWALA_CHECKOUT ?? "../..", "internal/site/module", name), join("dist/wasm", name));
}
