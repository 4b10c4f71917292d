// Lists the directives that an `.amdhsa_kernel` block may hold for a target. The names are those of
// AMDGPUUsage, "AMDHSA Kernel Assembler Directives". LLVM decides which of them a processor
// accepts: each directive is assembled in a block of its own, and kept unless LLVM refuses it.

#include "input/assembly/descriptor_directives.h"

#include "input/assembly/assembler.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::input {
namespace {

constexpr llvm::StringRef kDescriptorDirectives =
    "accum_offset dx10_clamp enable_private_segment exception_fp_denorm_src "
    "exception_fp_ieee_div_zero exception_fp_ieee_inexact exception_fp_ieee_invalid_op "
    "exception_fp_ieee_overflow exception_fp_ieee_underflow exception_int_div_zero "
    "float_denorm_mode_16_64 float_denorm_mode_32 float_round_mode_16_64 float_round_mode_32 "
    "forward_progress fp16_overflow group_segment_fixed_size ieee_mode inst_pref_size kernarg_size "
    "memory_ordered named_barrier_count next_free_sgpr next_free_vgpr private_segment_fixed_size "
    "reserve_flat_scratch reserve_vcc reserve_xnack_mask round_robin_scheduling shared_vgpr_count "
    "system_sgpr_private_segment_wavefront_offset system_sgpr_workgroup_id_x "
    "system_sgpr_workgroup_id_y system_sgpr_workgroup_id_z system_sgpr_workgroup_info "
    "system_vgpr_workitem_id tg_split user_sgpr_count user_sgpr_dispatch_id user_sgpr_dispatch_ptr "
    "user_sgpr_flat_scratch_init user_sgpr_kernarg_preload_length user_sgpr_kernarg_preload_offset "
    "user_sgpr_kernarg_segment_ptr user_sgpr_private_segment_buffer user_sgpr_private_segment_size "
    "user_sgpr_queue_ptr uses_dynamic_stack wavefront_size32 workgroup_processor_mode";

bool refusesDirective(const AssemblerError& error) {
  const llvm::StringRef message = error.message;
  return message.starts_with("directive ") || message.starts_with("unknown ");
}

} // namespace

std::vector<std::string> descriptorDirectivesOf(const Target& target) {
  const Options limits;
  std::vector<std::string> directives;
  for (const llvm::StringRef name : llvm::split(kDescriptorDirectives, ' ')) {
    std::string directive = ".amdhsa_" + name.str();
    const Source probe{
        "probe", ".amdhsa_kernel k\n" + directive + " 0\n.end_amdhsa_kernel\n", {}, {}, limits};
    if (llvm::none_of(assemble(probe, {target}).errors, refusesDirective))
      directives.push_back(std::move(directive));
  }
  return directives;
}

} // namespace gcnregs::input
