/** Prints each sample instruction as JSON, for the suite that checks the tables against LLVM's assembler. */
import { encode, printInstruction } from '../index.js';
import { sampleInstructions } from './samples.js';

const samples = sampleInstructions().map((instruction) => ({
  row: instruction.dual ? 'VOPD' : instruction.op.name,
  text: printInstruction(instruction),
  words: [...encode([instruction])],
}));
console.log(JSON.stringify(samples));
