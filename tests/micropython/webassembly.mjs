// Runs Python under the 32-bit WebAssembly MicroPython: node webassembly.mjs FOLDER CODE
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadMicroPython } from "@micropython/micropython-webassembly-pyscript/micropython.mjs";

const [folder, code] = process.argv.slice(2);
const python = await loadMicroPython({ heapsize: 4 * 1024 * 1024 });

function copy(from, to) {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), `${to}/${entry.name}`];
    if (entry.isDirectory()) {
      python.FS.mkdir(target);
      copy(source, target);
    } else {
      python.FS.writeFile(target, readFileSync(source));
    }
  }
}

copy(folder, "");
python.runPython(code);
