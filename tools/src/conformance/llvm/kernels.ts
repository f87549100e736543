/**
 * Kernels in LLVM IR, each with what it should give. A body has three integers `%a`, `%b` and `%c`, three floats `%x`,
 * `%y` and `%z`, its `%id` in the dispatch and `%local` in its workgroup, and zeroed `%memory`. It defines `%result`.
 */

export const workgroupSize = 64;

export interface Inputs {
  readonly a: number;
  readonly b: number;
  readonly c: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Kernel {
  readonly name: string;
  readonly body: string;
  /** `group` is the inputs of the whole workgroup, and `local` the invocation's place in it. */
  readonly expected: (inputs: Inputs, local: number, group: readonly Inputs[]) => number | bigint;
  /** The result is a float, which may be off by this much, relatively. */
  readonly tolerance?: number;
  /** Run it also with inputs that are the same across a workgroup, which LLVM gives to the scalar unit. */
  readonly alsoUniform?: boolean;
  readonly flushDenormals?: boolean;
}

const { fround, imul } = Math;
const u = (value: number): number => value >>> 0;
const wide = (high: number, low: number): bigint => (BigInt(u(high)) << 32n) | BigInt(u(low));
const fold = (value: bigint): bigint => (value ^ (value >> 32n)) & 0xffffffffn;
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const toHalf = (value: number): number => {
  const unit = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), -14) - 10);
  const units = value / unit;
  return unit * (Math.abs(units % 1) === 0.5 ? 2 * Math.round(units / 2) : Math.round(units));
};

const wideInputs = `%a64 = zext i32 %a to i64; %b64 = zext i32 %b to i64; %c64 = zext i32 %c to i64
  %high = shl i64 %a64, 32; %p = or i64 %high, %b64`;
const foldWide = `%top = lshr i64 %w, 32; %folded = xor i64 %w, %top; %result = trunc i64 %folded to i32`;
const doubleInputs = `%dx = fpext float %x to double; %dy = fpext float %y to double`;
const foldDouble = `%w = bitcast double %d to i64; ${foldWide}`;
const doubleBits = (value: number): bigint => fold(new BigUint64Array(Float64Array.of(value).buffer)[0]);
const barrier = `fence syncscope("workgroup") release; call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire`;
const ldsSlot = (name: string, index: string): string =>
  `${name} = getelementptr i32, ptr addrspace(3) @lds, i32 ${index}`;

const integer = (name: string, body: string, expected: Kernel['expected']): Kernel => ({
  name,
  body,
  expected,
  alsoUniform: true,
});
const float = (name: string, body: string, expected: Kernel['expected'], tolerance = 0): Kernel => ({
  name,
  body: `${body}; %result = bitcast float %f to i32`,
  expected,
  tolerance,
});

// prettier-ignore
const arithmetic: readonly Kernel[] = [
  integer('multiply-add', `%m = mul i32 %a, %b; %s = sub i32 %m, %c; %result = xor i32 %s, 12345`, ({ a, b, c }) => (imul(a, b) - c) ^ 12345),
  integer('unsigned-division', `%d = or i32 %c, 1; %q = udiv i32 %a, %d; %r = urem i32 %b, %d; %result = add i32 %q, %r`,
    ({ a, b, c }) => Math.floor(u(a) / u(c | 1)) + (u(b) % u(c | 1))),
  integer('signed-division', `%d = or i32 %c, 1; %q = sdiv i32 %a, %d; %r = srem i32 %b, %d; %k = sdiv i32 %b, 7; %s = add i32 %q, %r; %result = add i32 %s, %k`,
    ({ a, b, c }) => Math.trunc(a / (c | 1)) + (b % (c | 1)) + Math.trunc(b / 7)),
  integer('wide-division', `${wideInputs}; %d = or i64 %c64, 1; %w = udiv i64 %p, %d; ${foldWide}`, ({ a, b, c }) => fold(wide(a, b) / wide(0, c | 1))),
  integer('wide-multiply', `${wideInputs}; %m = mul i64 %p, %p; %w = sub i64 %m, %c64; ${foldWide}`, ({ a, b, c }) => fold(wide(a, b) ** 2n - wide(0, c))),
  integer('wide-shifts', `${wideInputs}; %n = and i64 %c64, 63; %l = shl i64 %p, %n; %r = ashr i64 %p, %n; %less = icmp slt i64 %l, %r; %w = select i1 %less, i64 %l, i64 %r; ${foldWide}`,
    ({ a, b, c }) => {
      const [left, right] = [BigInt.asIntN(64, wide(a, b) << BigInt(c & 63)), BigInt.asIntN(64, wide(a, b)) >> BigInt(c & 63)];
      return fold(left < right ? left : right);
    }),
  integer('bit-counts', `%p = call i32 @llvm.ctpop(i32 %a); %l = call i32 @llvm.ctlz(i32 %c, i1 false); %t = call i32 @llvm.cttz(i32 %b, i1 false)
    %l8 = shl i32 %l, 8; %t16 = shl i32 %t, 16; %s = or i32 %p, %l8; %result = or i32 %s, %t16`,
    ({ a, b, c }) => u(a).toString(2).replaceAll('0', '').length | (Math.clz32(c) << 8) | ((b === 0 ? 32 : Math.log2(u(b & -b))) << 16)),
  integer('bit-moves', `%r = call i32 @llvm.bitreverse(i32 %a); %s = call i32 @llvm.bswap(i32 %b); %result = call i32 @llvm.fshr(i32 %r, i32 %s, i32 %c)`,
    ({ a, b, c }) => {
      const reversed = parseInt(Array.from(u(a).toString(2).padStart(32, '0')).reverse().join(''), 2);
      return wide(reversed, new DataView(Int32Array.of(b).buffer).getInt32(0)) >> BigInt(c & 31);
    }),
  integer('bit-fields', `%s = lshr i32 %a, 5; %f = and i32 %s, 2047; %l = shl i32 %b, 9; %g = ashr i32 %l, 20; %m = mul i32 %f, %g
    %n = xor i32 %c, -1; %keep = and i32 %c, %m; %rest = and i32 %n, %a; %result = or i32 %keep, %rest`,
    ({ a, b, c }) => (c & (((a >>> 5) & 2047) * ((b << 9) >> 20))) | (~c & a)),
  integer('saturation', `%s = call i32 @llvm.sadd.sat(i32 %a, i32 %b); %t = call i32 @llvm.usub.sat(i32 %s, i32 %c); %m = call i32 @llvm.smin(i32 %t, i32 %b); %result = call i32 @llvm.umax(i32 %m, i32 %c)`,
    ({ a, b, c }) => Math.max(u(Math.min(Math.max(u(Math.min(Math.max(a + b, -(2 ** 31)), 2 ** 31 - 1)) - u(c), 0) | 0, b)), u(c))),
  integer('packed-shorts', `%p = bitcast i32 %a to <2 x i16>; %q = bitcast i32 %b to <2 x i16>; %t = shufflevector <2 x i16> %q, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
    %m = mul <2 x i16> %p, %t; %s = call <2 x i16> @llvm.smax(<2 x i16> %m, <2 x i16> %q); %result = bitcast <2 x i16> %s to i32`,
    ({ a, b }) => (Math.max((imul(a, b >> 16) << 16) >> 16, (b << 16) >> 16) & 0xffff) | (Math.max((imul(a >> 16, b) << 16) >> 16, b >> 16) << 16)),

  float('float-division', `%f = fdiv float %x, %y`, ({ x, y }) => x / y),
  { ...float('flushed-division', `%f = fdiv float %x, %y`, ({ x, y }) => x / y), flushDenormals: true },
  float('extreme-division', `%p = bitcast i32 %a to float; %q = bitcast i32 %b to float; %f = fdiv float %p, %q`,
    ({ a, b }) => new Float32Array(Int32Array.of(a, b).buffer).reduce((p, q) => p / q)),
  float('square-root', `%m = call float @llvm.fabs(float %x); %f = call float @llvm.sqrt(float %m)`, ({ x }) => Math.sqrt(Math.abs(x))),
  float('dual-issue', `%p = fmul float %x, %y; %q = fadd float %y, %z; %r = fsub float %p, %z; %s = fmul float %q, 3.5; %t = call float @llvm.maxnum(float %r, float %x); %v = fadd float %s, %y; %f = fmul float %t, %v`,
    ({ x, y, z }) => Math.max(fround(fround(x * y) - z), x) * fround(fround(fround(y + z) * 3.5) + y)),
  float('rounding', `%p = call float @llvm.floor(float %x); %q = call float @llvm.roundeven(float %y); %i = fptosi float %z to i32; %r = sitofp i32 %i to float; %n = fneg float %q; %f = call float @llvm.fma(float %p, float %n, float %r)`,
    ({ x, y, z }) => Math.floor(x) * -Math.round(y) + Math.trunc(z)),
  float('transcendentals', `%s = call float @llvm.sin(float %x); %k = call float @llvm.cos(float %y); %t = fadd float %s, %k; %e = call float @llvm.exp2(float %t); %g = fadd float %e, 2.0; %f = call float @llvm.log2(float %g)`,
    ({ x, y }) => Math.log2(2 ** (Math.sin(x) + Math.cos(y)) + 2), 1e-4),
  float('halves', `%p = fptrunc float %x to half; %q = fptrunc float %y to half; %m = fmul half %p, %q; %s = fsub half %m, %p; %e = fpext half %s to float; %g = fpext half %q to float; %f = call float @llvm.fma(float %e, float %g, float %z)`,
    ({ x, y, z }) => toHalf(toHalf(toHalf(x) * toHalf(y)) - toHalf(x)) * toHalf(y) + z),
  { name: 'double-division', body: `${doubleInputs}; %d = fdiv double %dx, %dy; ${foldDouble}`, expected: ({ x, y }) => doubleBits(x / y) },
  { name: 'double-root', body: `${doubleInputs}; %m = fmul double %dx, %dx; %s = fadd double %m, 1.0; %d = call double @llvm.sqrt(double %s); ${foldDouble}`,
    expected: ({ x }) => doubleBits(Math.sqrt(x * x + 1)) },
];

// prettier-ignore
const controlFlow: readonly Kernel[] = [
  integer('collatz', `%low = and i32 %a, 1023; %first = add i32 %low, 2; br label %loop
    loop:; %n = phi i32 [%first, %entry], [%next, %join]; %steps = phi i32 [0, %entry], [%result, %join]
      %odd = trunc i32 %n to i1; br i1 %odd, label %up, label %down
    up:; %triple = mul i32 %n, 3; %more = add i32 %triple, 1; br label %join
    down:; %half = lshr i32 %n, 1; br label %join
    join:; %next = phi i32 [%more, %up], [%half, %down]; %result = add i32 %steps, 1
      %done = icmp eq i32 %next, 1; br i1 %done, label %exit, label %loop
    exit:`,
    ({ a }) => {
      let steps = 0;
      for (let n = (a & 1023) + 2; n !== 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
      return steps;
    }),
  integer('nested-exits', `%limit = and i32 %a, 7; br label %outer
    outer:; %i = phi i32 [0, %entry], [%i1, %latch]; %h = phi i32 [%b, %entry], [%g1, %latch]; br label %inner
    inner:; %j = phi i32 [0, %outer], [%j1, %step]; %g = phi i32 [%h, %outer], [%g1, %step]
      %bits = and i32 %g, 31; %found = icmp eq i32 %bits, 3; br i1 %found, label %exit, label %step
    step:; %m = mul i32 %g, 69069; %g1 = add i32 %m, %c; %j1 = add i32 %j, 1; %again = icmp ule i32 %j1, %i; br i1 %again, label %inner, label %latch
    latch:; %i1 = add i32 %i, 1; %more = icmp ule i32 %i1, %limit; br i1 %more, label %outer, label %exit
    exit:; %result = phi i32 [%j, %inner], [%g1, %latch]`,
    ({ a, b, c }) => {
      let hash = b;
      for (let i = 0; i <= (a & 7); i++) {
        for (let j = 0; j <= i; j++) {
          if ((hash & 31) === 3) return j;
          hash = (imul(hash, 69069) + c) | 0;
        }
      }
      return hash;
    }),
];

// prettier-ignore
const communication: readonly Kernel[] = [
  { name: 'lds-reversal', expected: (_, local, group) => group[63 - local].a - group[local ^ 33].a,
    body: `${ldsSlot('%mine', '%local')}; store i32 %a, ptr addrspace(3) %mine; ${barrier}
      %i = sub i32 63, %local; %j = xor i32 %local, 33; ${ldsSlot('%p', '%i')}; ${ldsSlot('%q', '%j')}
      %v = load i32, ptr addrspace(3) %p; %w = load i32, ptr addrspace(3) %q; %result = sub i32 %v, %w` },
  { name: 'lds-atomics',
    expected: (_, local, group) => {
      const peers = group.filter((_inputs, index) => (index & 3) === (local & 3));
      return sum(peers.map(({ a }) => a)) ^ Math.min(0, ...peers.map(({ b }) => b));
    },
    body: `${ldsSlot('%mine', '%local')}; store i32 0, ptr addrspace(3) %mine; ${barrier}
      %i = and i32 %local, 3; %j = add i32 %i, 4; ${ldsSlot('%p', '%i')}; ${ldsSlot('%q', '%j')}
      atomicrmw add ptr addrspace(3) %p, i32 %a monotonic; atomicrmw min ptr addrspace(3) %q, i32 %b monotonic; ${barrier}
      %v = load i32, ptr addrspace(3) %p; %w = load i32, ptr addrspace(3) %q; %result = xor i32 %v, %w` },
  { name: 'global-atomics', expected: (_, _local, group) => sum(group.map(({ a }) => a)) ^ Math.max(...group.map(({ b }) => u(b))),
    body: `%p = getelementptr i64, ptr addrspace(1) %memory, i32 %group; %q = getelementptr i32, ptr addrspace(1) %p, i32 1
      atomicrmw add ptr addrspace(1) %p, i32 %a monotonic; atomicrmw umax ptr addrspace(1) %q, i32 %b monotonic; ${barrier}
      %v = load volatile i32, ptr addrspace(1) %p; %w = load volatile i32, ptr addrspace(1) %q; %result = xor i32 %v, %w` },
  { name: 'compare-and-swap', expected: (_, _local, group) => group.reduce((product, { a }) => imul(product, a | 1), 1) - 1,
    body: `%p = getelementptr i32, ptr addrspace(1) %memory, i32 %group; %factor = or i32 %a, 1; br label %retry
      retry:; %guess = phi i32 [0, %entry], [%seen, %retry]; %one = add i32 %guess, 1; %m = mul i32 %one, %factor; %new = sub i32 %m, 1
        %pair = cmpxchg ptr addrspace(1) %p, i32 %guess, i32 %new monotonic monotonic
        %seen = extractvalue {i32, i1} %pair, 0; %won = extractvalue {i32, i1} %pair, 1; br i1 %won, label %exit, label %retry
      exit:; ${barrier}; %result = load volatile i32, ptr addrspace(1) %p` },
  { name: 'global-bytes', expected: (_, local, group) => (group[local ^ 40].a << 24) >> 24,
    body: `%p = getelementptr i8, ptr addrspace(1) %memory, i32 %id; %byte = trunc i32 %a to i8; store i8 %byte, ptr addrspace(1) %p; ${barrier}
      %other = xor i32 %id, 40; %q = getelementptr i8, ptr addrspace(1) %memory, i32 %other; %v = load i8, ptr addrspace(1) %q; %result = sext i8 %v to i32` },
  { name: 'scratch', expected: ({ a, b, c }) => ((a & 63) === (c & 63) ? c : b),
    body: `%array = alloca [64 x i32], addrspace(5); %i = and i32 %a, 63; %j = and i32 %c, 63
      %p = getelementptr i32, ptr addrspace(5) %array, i32 %i; %q = getelementptr i32, ptr addrspace(5) %array, i32 %j
      store volatile i32 %b, ptr addrspace(5) %p; store volatile i32 %c, ptr addrspace(5) %q; %result = load volatile i32, ptr addrspace(5) %p` },
  { name: 'shuffles', expected: ({ c }, local, group) => group[(local & 32) | (c & 31)].a + group[local ^ 5].b + group[(local & 32) | 9].c,
    body: `%at = shl i32 %c, 2; %lane = and i32 %at, 124; %p = call i32 @llvm.amdgcn.ds.bpermute(i32 %lane, i32 %a)
      %q = call i32 @llvm.amdgcn.ds.swizzle(i32 %b, i32 5151); %r = call i32 @llvm.amdgcn.readlane(i32 %c, i32 9); %s = add i32 %p, %q; %result = add i32 %s, %r` },
  // LLVM turns an atomic on one address into a scan over DPP and permlane, so that one lane does it for the wave.
  { name: 'wave-scan', expected: (_, local, group) => sum(group.slice(local & 32, local).map(({ a }) => a)),
    body: `%first = call i32 @llvm.amdgcn.readfirstlane(i32 %id); %p = getelementptr i32, ptr addrspace(1) %memory, i32 %first
      %result = atomicrmw add ptr addrspace(1) %p, i32 %a monotonic` },
];

export const kernels: readonly Kernel[] = [...arithmetic, ...controlFlow, ...communication];
