// The first fusion pass. Each statement moves up to the earliest step that its dependencies let it
// reach and that can take it. That joins chains of element-wise work, independent work of one
// shape, reductions and what feeds them, what follows a product, and runs of scalar arithmetic.
import { sameShape } from "../tensor/layout.js";
import { Footprint } from "./dependencies.js";
import { givesPosition } from "./operators.js";
import { isScalarWork, type Statement } from "./statement.js";
import { Budget, type Limits, type Step } from "./step.js";

/** How many steps a statement may move up. The bound keeps the pass linear. */
const REACH = 12;

class Group {
  readonly members: Statement[] = [];
  readonly footprint = new Footprint();
  readonly #budget: Budget;
  #reduction: Statement | undefined;

  constructor(limits: Limits) {
    this.#budget = new Budget(limits);
  }

  add(statement: Statement): void {
    this.members.push(statement);
    this.footprint.add(statement.touches);
    this.#budget.add(statement);
    if (statement.kind === "tally" || statement.kind === "fold") this.#reduction = statement;
  }

  takes(statement: Statement): boolean {
    return this.#suits(statement) && this.#budget.affords(statement);
  }

  #suits(statement: Statement): boolean {
    const [first] = this.members;
    if (isScalarWork(first) || isScalarWork(statement)) {
      return isScalarWork(first) && isScalarWork(statement);
    }
    if (first.kind === "routine" || statement.kind === "routine") return false;
    if (statement.kind === "product" || statement.guard !== first.guard) return false;
    if (!sameShape(statement.shape, first.shape)) return false;
    if (first.kind === "product") {
      // A kernel that writes a storage may lose its wide loads from it.
      const inputs = first.product.inputs.map(({ storage }) => storage);
      if (statement.touches.some((t) => t.writes && inputs.includes(t.view.storage))) return false;
      if (statement.kind !== "tally") return statement.kind === "assign";
      // A product makes its values in no fixed order of positions.
      return !!first.product.reducible && !givesPosition(statement.tally.reducer);
    }
    const reduction = this.#reduction;
    if (statement.kind === "assign" || !reduction) return true;
    if (statement.kind === "tally") return reduction.kind === "tally";
    return reduction.kind === "fold" && sameShape(reduction.axes, statement.axes);
  }
}

export function groupStatements(statements: readonly Statement[], limits: Limits): Step[] {
  const groups: Group[] = [];
  for (const statement of statements) {
    let home: Group | undefined;
    for (let i = groups.length - 1; i >= Math.max(0, groups.length - REACH); i--) {
      const dependence = groups[i].footprint.dependenceOf(statement.touches);
      if (dependence !== "ordered" && groups[i].takes(statement)) home = groups[i];
      if (dependence !== "none") break;
    }
    if (!home) groups.push((home = new Group(limits)));
    home.add(statement);
  }
  return groups.map(({ members }) =>
    isScalarWork(members[0])
      ? { scalars: members, statements: [] }
      : { scalars: [], statements: members },
  );
}
