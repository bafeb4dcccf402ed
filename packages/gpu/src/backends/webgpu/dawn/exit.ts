// A driver whose threads are still at work crashes as the process unloads it.
import { WeakCollection } from "../../weak-collection.js";
import { nodeProcess } from "./node.js";

let opened: WeakCollection<GPUDevice> | undefined;

export function destroyOnExit(device: GPUDevice): void {
  if (!opened) {
    opened = new WeakCollection();
    nodeProcess().once("exit", () => {
      for (const each of opened!) each.destroy();
    });
  }
  opened.add(device);
}
