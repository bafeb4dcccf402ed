/** Makes equal bind groups one object, which a pass then need not set twice in a row. */
export class BindGroups {
  readonly #numbers = new Map<object, number>();
  readonly #groups = new Map<string, GPUBindGroup>();

  constructor(readonly device: GPUDevice) {}

  of(layout: GPUBindGroupLayout, resources: readonly GPUBufferBinding[]): GPUBindGroup {
    const parts = resources.map(({ buffer, offset, size }) => [
      this.#numberOf(buffer),
      offset,
      size,
    ]);
    const key = [this.#numberOf(layout), ...parts].join(" ");
    let group = this.#groups.get(key);
    if (!group) {
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      this.#groups.set(key, (group = this.device.createBindGroup({ layout, entries })));
    }
    return group;
  }

  #numberOf(object: object): number {
    if (!this.#numbers.has(object)) this.#numbers.set(object, this.#numbers.size);
    return this.#numbers.get(object)!;
  }
}
