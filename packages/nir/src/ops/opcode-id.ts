let count = 0;

/** Numbers the opcodes, ALU and intrinsic alike, as they are defined. No result depends on the numbers. */
export function nextOpcodeId(): number {
  return count++;
}

/** How many have been defined so far. */
export function opcodeCount(): number {
  return count;
}
