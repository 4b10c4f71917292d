.hsa_code_object_version 2, 1
.hsa_code_object_isa 8, 0, 3, "AMD", "AMDGPU"
.text
.amdgpu_hsa_kernel k
k:
  .amd_kernel_code_t
    granulated_workitem_vgpr_count = 1
    granulated_wavefront_sgpr_count = 1
    workitem_vgpr_count = 4
  .end_amd_kernel_code_t
  v_mov_b32 v7, .option.machine_version_major
  s_endpgm
