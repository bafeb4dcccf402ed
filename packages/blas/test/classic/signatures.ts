// The arguments of levels 2 and 3, which reference BLAS and `classic` name and order alike.
import { tensor } from "@flow/gpu";

const BY_VECTOR = "x incx beta y incy";

const FAMILIES = {
  gemv: `trans m n alpha A lda ${BY_VECTOR}`,
  gbmv: `trans m n kl ku alpha A lda ${BY_VECTOR}`,
  "symv hemv": `uplo n alpha A lda ${BY_VECTOR}`,
  "sbmv hbmv": `uplo n k alpha A lda ${BY_VECTOR}`,
  "spmv hpmv": `uplo n alpha AP ${BY_VECTOR}`,
  "trmv trsv": "uplo trans diag n A lda x incx",
  "tbmv tbsv": "uplo trans diag n k A lda x incx",
  "tpmv tpsv": "uplo trans diag n AP x incx",
  "ger geru gerc": "m n alpha x incx y incy A lda",
  "syr her": "uplo n alpha x incx A lda",
  "spr hpr": "uplo n alpha x incx AP",
  "syr2 her2": "uplo n alpha x incx y incy A lda",
  "spr2 hpr2": "uplo n alpha x incx y incy AP",
  gemm: "transA transB m n k alpha A lda B ldb beta C ldc",
  "symm hemm": "side uplo m n alpha A lda B ldb beta C ldc",
  "syrk herk": "uplo trans n k alpha A lda beta C ldc",
  "syr2k her2k": "uplo trans n k alpha A lda B ldb beta C ldc",
  "trmm trsm": "side uplo trans diag m n alpha A lda B ldb",
};

export const SIGNATURES = Object.fromEntries(
  Object.entries(FAMILIES).flatMap(([names, list]) =>
    names.split(" ").map((name) => [name, list.split(" ")]),
  ),
);

/** The types in which reference BLAS has a routine. */
export function typesOf(name) {
  if (/^(h|ger[uc])/.test(name)) return ["c64", "c128"];
  return /^(s.mv|s.r2?|ger)$/.test(name) ? ["f32", "f64"] : ["f32", "f64", "c64", "c128"];
}

export const LETTERS = {
  side: "LR",
  uplo: "UL",
  diag: "NU",
  trans: "NTC",
  transA: "NTC",
  transB: "NTC",
};

export const isArray = (parameter) => /^(A|AP|B|C|x|y)$/.test(parameter);

/** Arguments that work, by name: sizes of 2, but bands with one more diagonal. */
export function smallCall(name, dtype = "f32") {
  const valueOf = (parameter) => {
    if (isArray(parameter)) return tensor(Array(16).fill(1), { dtype });
    if (parameter in LETTERS) return LETTERS[parameter][0];
    return /^(kl|inc.)$/.test(parameter) || (parameter === "k" && name[1] === "b")
      ? 1
      : parameter === "ku"
        ? 0
        : 2;
  };
  return Object.fromEntries(SIGNATURES[name].map((parameter) => [parameter, valueOf(parameter)]));
}
