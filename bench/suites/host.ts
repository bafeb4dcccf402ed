// The host back end: one thread beside its peers, all threads beside one, and how long the event loop waits.
import { reportFailure, type Suite } from "../harness.js";
import { numpy, pyamg } from "../peers/peer.js";
import { oneThread } from "./host/one-thread.js";
import { pauses } from "./host/pauses.js";
import { scaling } from "./host/scaling.js";

const suite: Suite = async function* ({ quick, only }) {
  const jobs = [oneThread, scaling, pauses].flatMap((jobsOf) => jobsOf(quick));
  await Promise.all([numpy.start(), pyamg.start()]);
  try {
    for (const { work, measure } of jobs.filter((job) => only.test(job.work))) {
      try {
        yield { work, ...(await measure()) };
      } catch (error) {
        reportFailure(work, error);
      }
    }
  } finally {
    numpy.stop();
    pyamg.stop();
  }
};

export default suite;
