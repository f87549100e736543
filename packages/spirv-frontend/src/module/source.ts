/** The instruction being translated: checked access to its operands, and diagnostics that point at it. */
import { CompileError, type Cause, type Diagnostic, type SourceLocation } from '@tepui/core';
import { decodeString, enumName, type Enumerant, type Enumeration, type Instruction } from '@tepui/spirv';
import { disassembleInstruction } from '@tepui/spirv/unstable';

export class Source {
  current: Instruction | undefined = undefined;
  private readonly warned = new Set<string>();

  constructor(
    readonly file: string,
    private readonly onWarning?: (warning: Diagnostic) => void,
  ) {}

  get operands(): readonly number[] {
    return this.current?.operands ?? [];
  }

  word(index: number): number {
    return this.operands.at(index) ?? this.invalid('an operand is missing');
  }

  string(index: number): { text: string; end: number } {
    return decodeString(this.operands, index) ?? this.invalid('a string has no end');
  }

  enumerant<E extends Enumeration>(kind: E, index: number): Enumerant<E> {
    return enumName(kind, this.word(index)) ?? this.invalid(`unknown ${kind} ${this.word(index)}`);
  }

  location(): SourceLocation {
    return { file: this.file, line: 0, column: 0, word: this.current?.word };
  }

  error(cause: Cause, message: string, ...hints: string[]): CompileError {
    const lineText = this.current && disassembleInstruction(this.current);
    return CompileError.of(cause, message, { ...this.location(), lineText }, ...hints);
  }

  invalid(message: string): never {
    throw this.error('invalid', message);
  }

  /** `what` is the subject of "is not supported". */
  unsupported(what: string): never {
    throw this.error('unsupported', `${what} is not supported`);
  }

  /** Warns, once for each message, that something valid is read and then has no effect. */
  ignore(message: string): void {
    if (this.warned.has(message)) return;
    this.warned.add(message);
    this.onWarning?.({ ...this.error('unsupported', message).diagnostics[0], severity: 'warning' });
  }

  check(condition: unknown, message: string): void {
    if (!condition) this.invalid(message);
  }

  limit(amount: number, most: number, what: string): void {
    if (amount > most) throw this.error('limit', `${what} is over the limit of ${most}`);
  }
}
