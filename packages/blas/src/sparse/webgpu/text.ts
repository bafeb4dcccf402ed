// Writing WGSL whose loops are unrolled.

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function lines(count: number, line: (index: number) => string): string {
  return range(count).map(line).join("\n");
}
