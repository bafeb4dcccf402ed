import { Executor, Flow } from "@flow/core";
import { openDevice, scalar, tensor } from "@flow/gpu";
import { axpy, nrm2 } from "@flow/blas";

const device = await openDevice({ backend: "fastest" }); // a GPU if there is one, else the host
const x = tensor([1, 2, 3]);
const y = tensor([4, 5, 6]);
const norm = scalar();

const flow = new Flow("demo");
const update = flow.task("update", device.capture([axpy(2, x, y), nrm2(y, norm)]));
const report = flow.task("report", () => norm.item(), { after: [update] });

const result = await new Executor().run(flow);
console.log(result.get(report));
