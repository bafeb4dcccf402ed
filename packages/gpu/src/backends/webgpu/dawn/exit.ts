// A driver whose threads are still at work crashes as the process unloads it. On SwiftShader,
// one of five calls of `process.exit` in mid-run ended in a segmentation fault without this.
import { WeakCollection } from "../../weak-collection.js";
import { nodeProcess } from "../../node.js";

let opened: WeakCollection<GPUDevice> | undefined;

export function destroyOnExit(device: GPUDevice): void {
  if (!opened) {
    opened = new WeakCollection();
    nodeProcess()!.on("exit", () => {
      for (const each of opened!) each.destroy();
    });
  }
  opened.add(device);
}
