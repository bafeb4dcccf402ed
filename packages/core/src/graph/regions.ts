// The distinct sets of elements that a flow's tasks touch, and which of them meet.

import type { Access, Stride } from "../queue.js";
import { sweep } from "./checks/sweep.js";

export class Region {
  readonly first: number;
  readonly last: number;
  readonly layouts: [readonly Stride[] | undefined];
  written = false;
  /** The others that may share an element with it, where one of the two is written. */
  readonly neighbours: Region[] = [];

  constructor(readonly access: Access) {
    this.first = access.first;
    this.last = access.last;
    this.layouts = [access.strides];
  }

  isExactly(access: Access): boolean {
    if (access === this.access) return true;
    if (access.last !== this.last) return false;
    const [[ours], theirs] = [this.layouts, access.strides];
    if (ours === undefined || ours.length !== theirs?.length) return false;
    return ours.every(
      ({ stride, most }, i) => stride === theirs[i].stride && most === theirs[i].most,
    );
  }
}

export class Regions {
  /** By resource, and then by a number that few different ranges share. */
  readonly #known = new Map<object, Map<number, Region[]>>();

  of(access: Access): Region {
    let byEnds = this.#known.get(access.resource);
    if (byEnds === undefined) this.#known.set(access.resource, (byEnds = new Map()));
    const ends = access.first + 3 * access.last;
    let alike = byEnds.get(ends);
    if (alike === undefined) byEnds.set(ends, (alike = []));
    let region = alike.find((each) => each.isExactly(access));
    if (region === undefined) alike.push((region = new Region(access)));
    region.written ||= access.writes;
    return region;
  }

  /** Once all are known. */
  findNeighbours(): void {
    for (const byEnds of this.#known.values()) {
      const regions = [...byEnds.values()].flat();
      if (regions.length > 1) sweep(regions, introduce, () => undefined);
    }
  }
}

function introduce(a: Region, b: Region): undefined {
  if (!a.access.mayOverlap(b.access)) return;
  a.neighbours.push(b);
  b.neighbours.push(a);
}
