// Runs the WebAssembly module for site.js. The first message starts it, and each
// one after that asks for a page. cmd/wasm says what the module offers.
"use strict";

async function bytesAt(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function start({ runtime, module, kitchen }) {
  importScripts(runtime);
  let [code, stock] = await Promise.all([bytesAt(module), bytesAt(kitchen)]);
  // Some servers have the browser unzip a .gz file, and some do not.
  if (code[0] === 0x1f) code = await new Response(new Blob([code]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const go = new Go();
  go.run((await WebAssembly.instantiate(code, go.importObject)).instance);
  return cookwalaModule.stock(stock);
}

onmessage = async ({ data }) => {
  try {
    postMessage(JSON.parse(data.start ? await start(data.start) : cookwalaModule.draw(...data.draw)));
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
