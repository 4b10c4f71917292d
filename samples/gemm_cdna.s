// C = A * transpose(B) in tiles of 32 x 32, for matrices of f16 whose rows hold k numbers each.
// k is a multiple of 16, from 16 up. One wave of 64 lanes makes one tile of f32.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.set arg_a, 0                         // b, c, k and ldc follow it

// In LDS, a tile has four strips, each with four halves of all 32 rows, so neighbouring lanes read
// neighbouring words. In the upper two strips, the rows are swapped in groups of eight. That keeps
// the two lanes which write one row out of each other's banks.
.set strip_bytes, 256
.set upper_strips, 2*strip_bytes+64
.set tile_bytes, 4*strip_bytes
.set lds_a, 0
.set lds_b, tile_bytes

.set s_args, 0                        // 2
.set s_tile_m, 2
.set s_tile_n, 3
.set s_a, 4                           // 2
.set s_b, 6                           // 2
.set s_c, 8                           // 2
.set s_k, 10
.set s_ldc, 11
.set s_count, 12
.set s_row_bytes, 13
.set s_step, 14
.set s_tmp, 15
.set s_return, 16                     // 2

.set v_lane, 0
.set v_global, 1
.set v_write, 2
.set v_read, 3
.set v_load_a, 4                      // 4
.set v_load_b, 8                      // 4
.set v_a, 12                          // 4
.set v_b, 16                          // 4
.set v_out, 20
.set v_tmp, 21
.set v_result, 22                     // 4

.set a_sum, 0                         // 16

.macro advance pointer, bytes
  s_add_u32 s[\pointer], s[\pointer], \bytes
  s_addc_u32 s[\pointer+1], s[\pointer+1], 0
.endm

// Turns 0 or 1, for the lower or the upper strips, into the LDS address of row v_tmp there.
.macro locate_row address
  v_mul_u32_u24 v[\address], upper_strips, v[\address]
  v_lshlrev_b32 v[v_tmp], 3, v[v_tmp]
  v_xor_b32 v[\address], v[v_tmp], v[\address]
.endm

.macro load_tiles
  global_load_dwordx4 v[v_load_a:v_load_a+3], v[v_global], s[s_a:s_a+1]
  global_load_dwordx4 v[v_load_b:v_load_b+3], v[v_global], s[s_b:s_b+1]
.endm

.macro multiply half
  v_mfma_f32_32x32x8_f16 a[a_sum:a_sum+15], v[v_a+2*\half:v_a+2*\half+1], v[v_b+2*\half:v_b+2*\half+1], a[a_sum:a_sum+15]
.endm

// Four registers of the sum are four rows of C. The next four lie eight rows further down.
.macro store_rows first
  .irp row, 0, 1, 2, 3
    v_accvgpr_read_b32 v[v_result+\row], a[a_sum+\first+\row]
  .endr
  .irp row, 0, 1, 2, 3
    global_store_dword v[v_out], v[v_result+\row], s[s_c:s_c+1]
    advance s_c, s[s_ldc]
  .endr
  s_lshl_b32 s[s_tmp], s[s_ldc], 2
  advance s_c, s[s_tmp]
.endm

.text
.globl gemm
.p2align 8
.type gemm,@function
gemm:
  s_load_dwordx8 s[s_a:s_a+7], s[s_args:s_args+1], arg_a
  v_lshrrev_b32 v[v_tmp], 1, v[v_lane]
  v_and_b32 v[v_write], 1, v[v_lane]
  locate_row v_write
  v_and_b32 v[v_tmp], 31, v[v_lane]
  v_lshrrev_b32 v[v_read], 5, v[v_lane]
  locate_row v_read
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    v_accvgpr_write_b32 a[a_sum+\index], 0
  .endr
  s_waitcnt lgkmcnt(0)

  s_lshl_b32 s[s_row_bytes], s[s_k], 1
  s_lshl_b32 s[s_ldc], s[s_ldc], 2
  s_lshr_b32 s[s_count], s[s_k], 4
  s_lshl_b32 s[s_tile_m], s[s_tile_m], 5
  s_lshl_b32 s[s_tile_n], s[s_tile_n], 5
  s_mul_i32 s[s_tmp], s[s_tile_m], s[s_row_bytes]
  advance s_a, s[s_tmp]
  s_mul_i32 s[s_tmp], s[s_tile_n], s[s_row_bytes]
  advance s_b, s[s_tmp]
  v_lshrrev_b32 v[v_global], 1, v[v_lane]
  v_mul_lo_u32 v[v_global], v[v_global], s[s_row_bytes]
  v_and_b32 v[v_tmp], 1, v[v_lane]
  v_lshl_add_u32 v[v_global], v[v_tmp], 4, v[v_global]
  load_tiles
  s_call_b64 s[s_return:s_return+1], locate_output

.Lnext_tile:
  s_waitcnt vmcnt(1)
  ds_write_b64 v[v_write], v[v_load_a:v_load_a+1] offset:lds_a
  ds_write_b64 v[v_write], v[v_load_a+2:v_load_a+3] offset:lds_a+strip_bytes
  s_waitcnt vmcnt(0)
  ds_write_b64 v[v_write], v[v_load_b:v_load_b+1] offset:lds_b
  ds_write_b64 v[v_write], v[v_load_b+2:v_load_b+3] offset:lds_b+strip_bytes
  s_sub_u32 s[s_count], s[s_count], 1
  s_cmp_lg_u32 s[s_count], 0
  s_cselect_b32 s[s_step], 32, 0      // The last round loads its own tile again.
  advance s_a, s[s_step]
  advance s_b, s[s_step]
  load_tiles
  ds_read_b64 v[v_a:v_a+1], v[v_read] offset:lds_a
  ds_read_b64 v[v_b:v_b+1], v[v_read] offset:lds_b
  ds_read_b64 v[v_a+2:v_a+3], v[v_read] offset:lds_a+strip_bytes
  ds_read_b64 v[v_b+2:v_b+3], v[v_read] offset:lds_b+strip_bytes
  s_waitcnt lgkmcnt(2)
  multiply 0
  s_waitcnt lgkmcnt(0)
  multiply 1
  s_cmp_eq_u32 s[s_count], 0
  s_cbranch_scc0 .Lnext_tile

  s_nop 8
  store_rows 0
  store_rows 4
  store_rows 8
  store_rows 12
  s_endpgm

// Moves s_c to the tile, and gives each lane its first element there.
locate_output:
  s_mul_i32 s[s_tmp], s[s_tile_m], s[s_ldc]
  advance s_c, s[s_tmp]
  s_lshl_b32 s[s_tmp], s[s_tile_n], 2
  advance s_c, s[s_tmp]
  v_lshrrev_b32 v[v_out], 5, v[v_lane]
  v_mul_lo_u32 v[v_out], v[v_out], s[s_ldc]
  v_and_b32 v[v_tmp], 31, v[v_lane]
  v_add_lshl_u32 v[v_out], v[v_tmp], v[v_out], 2
  s_setpc_b64 s[s_return:s_return+1]

.rodata
.p2align 6
.amdhsa_kernel gemm
  .amdhsa_user_sgpr_dispatch_ptr 0
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_y 1
  .amdhsa_kernarg_size 32
  .amdhsa_group_segment_fixed_size 2048
  .amdhsa_next_free_vgpr 44
  .amdhsa_accum_offset 28
  .amdhsa_next_free_sgpr 18
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: gemm
    .symbol: gemm.kd
    .kernarg_segment_size: 32
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 2048
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 24
    .vgpr_count: 44
    .agpr_count: 16
    .max_flat_workgroup_size: 64
    .args:
      - {.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 16, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 24, .size: 4, .value_kind: by_value}
      - {.offset: 28, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
