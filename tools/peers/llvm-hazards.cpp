// Runs LLVM's hazard recogniser over gfx1100 machine code.
//
//   llvm-hazards [--wave64] FILE...
//
// Each file holds the bytes of one shader. For each instruction that LLVM inserts or changes, a line is printed with the
// file, the byte offset, "inserts" or "changes", and the opcode, separated by tabs. Code that cannot be decoded ends
// the run with status 1.
#include <llvm/ADT/StringExtras.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/ScheduleHazardRecognizer.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

using namespace llvm;

namespace {

constexpr const char *triple = "amdgcn-mesa-mesa3d";

[[noreturn]] void fail(StringRef file, const Twine &why) {
  errs() << file << ": " << why << "\n";
  exit(1);
}

// The decoder gives the opcodes of one generation's encodings, such as S_WAITCNT_DEPCTR_gfx11. The recogniser knows
// instructions by the generic opcodes that code generation uses, whose names lack that ending.
class GenericOpcodes {
public:
  explicit GenericOpcodes(const MCInstrInfo &info) : info(info) {
    for (unsigned opcode = 0; opcode < info.getNumOpcodes(); opcode++) byName[info.getName(opcode)] = opcode;
  }

  unsigned of(const MCInst &inst) const {
    StringRef name = info.getName(inst.getOpcode());
    name.consume_back("_gfx11");
    const auto found = byName.find(name);
    const unsigned operands = info.get(inst.getOpcode()).getNumOperands();
    const bool fits = found != byName.end() && info.get(found->second).getNumOperands() == operands;
    return fits ? found->second : inst.getOpcode();
  }

private:
  const MCInstrInfo &info;
  StringMap<unsigned> byName;
};

// By byte offset.
using Code = std::map<uint64_t, MCInst>;

Code decode(StringRef file, const MCDisassembler &decoder) {
  const auto buffer = MemoryBuffer::getFile(file);
  if (!buffer) fail(file, buffer.getError().message());
  const ArrayRef<uint8_t> bytes = arrayRefFromStringRef((*buffer)->getBuffer());
  Code code;
  for (uint64_t offset = 0, size = 0; offset < bytes.size(); offset += size) {
    if (decoder.getInstruction(code[offset], size, bytes.slice(offset), offset, nulls()) != MCDisassembler::Success)
      fail(file, "LLVM cannot decode the instruction at byte " + Twine(offset));
  }
  return code;
}

// A branch counts words from its own end.
uint64_t branchTarget(uint64_t offset, const MCInst &branch) {
  return offset + 4 + 4 * int16_t(branch.getOperand(0).getImm());
}

// Fills the function, with its blocks and edges, since a hazard can reach along a branch. Returns each one's offset.
DenseMap<const MachineInstr *, uint64_t> build(MachineFunction &function, const Code &code,
                                               const GenericOpcodes &opcodes) {
  const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  std::map<uint64_t, MachineBasicBlock *> blocks{{0, nullptr}};
  for (const auto &[offset, inst] : code) {
    if (info.get(opcodes.of(inst)).isBranch()) blocks[branchTarget(offset, inst)] = blocks[offset + 4] = nullptr;
  }
  for (auto &[offset, block] : blocks) function.push_back(block = function.CreateMachineBasicBlock());

  DenseMap<const MachineInstr *, uint64_t> offsets;
  MachineBasicBlock *block = blocks[0];
  bool fallsThrough = false;
  for (const auto &[offset, inst] : code) {
    if (const auto start = blocks.find(offset); start != blocks.end()) {
      if (fallsThrough && !block->isSuccessor(start->second)) block->addSuccessor(start->second);
      block = start->second;
    }
    const MCInstrDesc &description = info.get(opcodes.of(inst));
    MachineInstrBuilder built = BuildMI(block, DebugLoc(), description);
    if (description.isBranch()) {
      built.addMBB(blocks[branchTarget(offset, inst)]);
      block->addSuccessor(blocks[branchTarget(offset, inst)]);
    } else {
      for (unsigned i = 0; i < description.getNumOperands(); i++) {
        // The decoder leaves out some modifiers, and loses the lowest bit of the accumulator of a pair's second half.
        const int tied = description.getOperandConstraint(i, MCOI::TIED_TO);
        const unsigned from = tied < 0 ? i : tied;
        const MCOperand operand = from < inst.getNumOperands() ? inst.getOperand(from) : MCOperand();
        if (operand.isReg()) built.addReg(operand.getReg(), getDefRegState(i < description.getNumDefs()));
        else built.addImm(operand.isImm() ? operand.getImm() : 0);
      }
    }
    offsets[built] = offset;
    fallsThrough = !description.isBarrier();
  }
  return offsets;
}

std::vector<int64_t> immediates(const MachineInstr &instr) {
  std::vector<int64_t> values;
  for (const MachineOperand &operand : instr.operands())
    if (operand.isImm()) values.push_back(operand.getImm());
  return values;
}

void judge(StringRef file, MachineFunction &function, const DenseMap<const MachineInstr *, uint64_t> &offsets) {
  const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  const std::unique_ptr<ScheduleHazardRecognizer> recognizer(info.CreateTargetPostRAHazardRecognizer(function));
  uint64_t offset = 0;
  const auto report = [&](StringRef verb, StringRef opcode) {
    outs() << file << "\t" << offset << "\t" << verb << "\t" << opcode << "\n";
  };
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      if (!offsets.contains(&instr)) continue;
      offset = offsets.at(&instr);
      const std::vector<int64_t> before = immediates(instr);
      if (recognizer->PreEmitNoops(&instr) > 0) report("inserts", "S_NOP");
      recognizer->EmitInstruction(&instr);
      if (recognizer->atIssueLimit()) recognizer->AdvanceCycle();
      // The recogniser writes the loosest wait that it thinks safe, so only a lower one is worth a line.
      if (immediates(instr) < before) report("changes", info.getName(instr.getOpcode()));
    }
  }
  for (const MachineBasicBlock &block : function) {
    for (const MachineInstr &instr : block) {
      if (offsets.contains(&instr)) offset = offsets.at(&instr);
      else report("inserts", info.getName(instr.getOpcode()));
    }
  }
}

} // namespace

int main(int argc, char **argv) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  const bool wave64 = argc > 1 && StringRef(argv[1]) == "--wave64";
  const char *features = wave64 ? "+wavefrontsize64" : "+wavefrontsize32";
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  if (!target) fail(argv[0], error);
  const std::unique_ptr<LLVMTargetMachine> machine(static_cast<LLVMTargetMachine *>(
      target->createTargetMachine(triple, "gfx1100", features, TargetOptions(), std::nullopt)));
  const GenericOpcodes opcodes(*machine->getMCInstrInfo());

  LLVMContext context;
  Module module("shaders", context);
  module.setDataLayout(machine->createDataLayout());
  MachineModuleInfo functions(machine.get());
  const std::unique_ptr<MCDisassembler> decoder(
      target->createMCDisassembler(*machine->getMCSubtargetInfo(), functions.getContext()));
  for (int i = 1 + wave64; i < argc; i++) {
    Function *shader =
        Function::Create(FunctionType::get(Type::getVoidTy(context), false), Function::ExternalLinkage, "", module);
    shader->setCallingConv(CallingConv::AMDGPU_PS);
    MachineFunction &function = functions.getOrCreateMachineFunction(*shader);
    judge(argv[i], function, build(function, decode(argv[i], *decoder), opcodes));
    functions.deleteMachineFunctionFor(*shader);
  }
}
