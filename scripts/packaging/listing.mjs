// Lists what a declaration file exports, and the declarations that those mention.
import { dirname, join } from "node:path";
import { edited, nodesIn, parse } from "./syntax.mjs";

const parsed = new Map();

function moduleAt(file) {
  if (!parsed.has(file)) parsed.set(file, parse(file));
  return parsed.get(file);
}

/** The declaration file that `source` names, unless it is another package's. */
function fileOf(source, importer) {
  if (!source?.value.startsWith(".")) return undefined;
  return join(dirname(importer), source.value.replace(/\.js$/, ".d.ts"));
}

function namesDeclaredBy(declaration) {
  const declarators = declaration?.declarations ?? [declaration];
  return declarators.flatMap((each) => each?.id?.name ?? []);
}

/** `#private`, and members under a symbol of our own, which users cannot name. */
const isHidden = ({ key, computed }) =>
  key.type === "PrivateIdentifier" || (computed && key.type === "Identifier");

/** The parts of a declaration that are no part of the API. */
function omissionsFrom(declaration, comments) {
  const members = nodesIn(declaration, ["PropertyDefinition", "TSPropertySignature"]);
  const hidden = members.filter(isHidden);
  const inner = comments.filter((each) => within(declaration, each));
  return [...hidden, ...inner].filter(
    (part) => !hidden.some((member) => member !== part && within(member, part)),
  );
}

const within = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;

function textOf(declaration, omissions, text) {
  // Each goes with the space that leads to it.
  const edits = omissions.map(({ start, end }) => ({
    start: text.slice(0, start).trimEnd().length,
    end,
    text: "",
  }));
  return edited(text, edits, declaration).replace(/^declare /, "");
}

/** The field that holds the name, in each kind of node that mentions one. */
const MENTIONS = {
  TSTypeReference: "typeName",
  TSTypeQuery: "exprName",
  TSImportType: "qualifier",
  TSInterfaceHeritage: "expression",
  TSClassImplements: "expression",
  ClassDeclaration: "superClass",
};

/** `a` in `a.b.c`. */
const firstName = (node) => node && (node.name ?? firstName(node.left ?? node.object));

function collectDeclaration(file, declaration, found) {
  const { text, comments } = moduleAt(file);
  const omissions = omissionsFrom(declaration, comments);
  const visible = textOf(declaration, omissions, text);
  if (found.has(visible)) return;
  found.add(visible);
  for (const node of nodesIn(declaration, Object.keys(MENTIONS))) {
    const name = firstName(node[MENTIONS[node.type]]);
    const home = node.source ? fileOf(node.source, file) : file;
    if (name && home && !omissions.some((part) => within(part, node))) collect(home, name, found);
  }
}

/** Adds the declarations of `name`, as `file` sees it, and of what they mention. */
function collect(file, name, found) {
  for (const statement of moduleAt(file).program.body) {
    const source = fileOf(statement.source, file);
    for (const { imported, local, exported = local } of statement.specifiers ?? []) {
      if (source && exported.name === name) collect(source, (imported ?? local).name, found);
    }
    const declaration = statement.declaration ?? statement;
    if (namesDeclaredBy(declaration).includes(name)) collectDeclaration(file, declaration, found);
  }
}

function namesExportedBy(statement, entry) {
  if (!statement.type.startsWith("Export")) return [];
  if (statement.type !== "ExportNamedDeclaration") {
    throw new Error(`${entry}: a public entry must list its exports by name.`);
  }
  const { specifiers, declaration } = statement;
  return [...specifiers.map(({ exported }) => exported.name), ...namesDeclaredBy(declaration)];
}

export function listingOf(entry) {
  const { body } = moduleAt(entry).program;
  const exported = body.flatMap((statement) => namesExportedBy(statement, entry)).sort();
  const found = new Set();
  for (const name of exported) collect(entry, name, found);
  return `exports: ${exported.join(", ")}\n\n${[...found].join("\n")}\n`;
}
