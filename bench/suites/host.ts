// The host back end: one thread beside its peers, all threads beside one, and how long the event loop waits.
import { reportFailure, type Suite } from "../harness.js";
import { numpy, pyamg } from "../peers/peer.js";
import { oneThread } from "./host/one-thread.js";
import { pauses } from "./host/pauses.js";
import { scaling } from "./host/scaling.js";

const suite: Suite = async function* ({ quick, only }) {
  const [withPeers, ...others] = [oneThread, scaling, pauses].map((jobsOf) =>
    jobsOf(quick).filter(({ work }) => only.test(work)),
  );
  if (withPeers.length > 0) await Promise.all([numpy.start(), pyamg.start()]);
  try {
    for (const { work, measure } of [...withPeers, ...others.flat()]) {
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
