	.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx942"
	.amdhsa_code_object_version 6
	.text
	.p2align	6                               ; -- Begin function scale
	.type	scale,@function
scale:                                  ; @scale
.Lfunc_begin0:
	.file	0 "." "k.cl" md5 0xd8c4ad03310806e25187e73d073eb709
	.loc	0 3 0                           ; k.cl:3:0
	.cfi_startproc
; %bb.0:
	.cfi_llvm_def_aspace_cfa 64, 0, 6
	.cfi_llvm_register_pair 16, 62, 32, 63, 32
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
.Ltmp0:
	.loc	0 3 76 prologue_end             ; k.cl:3:76
	v_fma_f16 v0, v0, v1, v0
	.loc	0 3 63 is_stmt 0                ; k.cl:3:63
	s_setpc_b64 s[30:31]
.Ltmp1:
.Lfunc_end0:
	.size	scale, .Lfunc_end0-scale
	.cfi_endproc
                                        ; -- End function
	.set .Lscale.num_vgpr, 2
	.set .Lscale.num_agpr, 0
	.set .Lscale.numbered_sgpr, 32
	.set .Lscale.num_named_barrier, 0
	.set .Lscale.private_seg_size, 0
	.set .Lscale.uses_vcc, 0
	.set .Lscale.uses_flat_scratch, 0
	.set .Lscale.has_dyn_sized_stack, 0
	.set .Lscale.has_recursion, 0
	.set .Lscale.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 16
; TotalNumSgprs: 38
; NumVgprs: 2
; NumAgprs: 0
; TotalNumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2align	6                               ; -- Begin function twice
	.type	twice,@function
twice:                                  ; @twice
.Lfunc_begin1:
	.loc	0 5 0 is_stmt 1                 ; k.cl:5:0
	.cfi_startproc
; %bb.0:
	.cfi_llvm_def_aspace_cfa 64, 0, 6
	.cfi_llvm_register_pair 16, 62, 32, 63, 32
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s2, s33
	.cfi_register 65, 34
	s_mov_b32 s33, s32
	s_xor_saveexec_b64 s[0:1], -1
	scratch_store_dword off, v4, s33        ; 4-byte Folded Spill
	.cfi_offset 2564, 0
	s_mov_b64 exec, s[0:1]
	.cfi_def_cfa_register 65
	v_writelane_b32 v4, s30, 0
	s_add_i32 s32, s32, 16
	s_nop 0
	v_writelane_b32 v4, s31, 1
	.cfi_llvm_vector_registers 16, 2564, 0, 32, 2564, 1, 32
.Ltmp2:
	.loc	0 5 70 prologue_end             ; k.cl:5:70
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, scale@rel32@lo+4
	s_addc_u32 s1, s1, scale@rel32@hi+12
	v_mov_b32_e32 v2, v0
	s_swappc_b64 s[30:31], s[0:1]
.Ltmp3:
	v_mov_b32_e32 v3, v0
	.loc	0 5 84 is_stmt 0                ; k.cl:5:84
	v_mov_b32_e32 v0, v1
	v_mov_b32_e32 v1, v2
	s_swappc_b64 s[30:31], s[0:1]
.Ltmp4:
	.loc	0 5 63                          ; k.cl:5:63
	v_readlane_b32 s30, v4, 0
	.loc	0 5 82                          ; k.cl:5:82
	v_mul_f16_e32 v0, v3, v0
	.loc	0 5 63                          ; k.cl:5:63
	v_readlane_b32 s31, v4, 1
	s_mov_b32 s32, s33
	s_xor_saveexec_b64 s[0:1], -1
	scratch_load_dword v4, off, s33         ; 4-byte Folded Reload
	s_mov_b64 exec, s[0:1]
	.cfi_def_cfa_register 64
	s_mov_b32 s33, s2
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Ltmp5:
.Lfunc_end1:
	.size	twice, .Lfunc_end1-twice
	.cfi_endproc
                                        ; -- End function
	.set .Ltwice.num_vgpr, max(5, .Lscale.num_vgpr)
	.set .Ltwice.num_agpr, max(0, .Lscale.num_agpr)
	.set .Ltwice.numbered_sgpr, max(34, .Lscale.numbered_sgpr)
	.set .Ltwice.num_named_barrier, max(0, .Lscale.num_named_barrier)
	.set .Ltwice.private_seg_size, 16+max(.Lscale.private_seg_size)
	.set .Ltwice.uses_vcc, or(0, .Lscale.uses_vcc)
	.set .Ltwice.uses_flat_scratch, or(0, .Lscale.uses_flat_scratch)
	.set .Ltwice.has_dyn_sized_stack, or(0, .Lscale.has_dyn_sized_stack)
	.set .Ltwice.has_recursion, or(0, .Lscale.has_recursion)
	.set .Ltwice.has_indirect_call, or(0, .Lscale.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 148
; TotalNumSgprs: 40
; NumVgprs: 5
; NumAgprs: 0
; TotalNumVgprs: 5
; ScratchSize: 16
; MemoryBound: 0
	.text
	.globl	k                               ; -- Begin function k
	.p2align	8
	.type	k,@function
k:                                      ; @k
.Lfunc_begin2:
	.cfi_startproc
; %bb.0:
	.cfi_escape 0x0f, 0x04, 0x30, 0x36, 0xe9, 0x02 ; CFA is 0 in private_wave aspace
	.loc	0 9 15 prologue_end is_stmt 1   ; k.cl:9:15 @[ k.cl:7:35 ]
	s_load_dwordx2 s[4:5], s[0:1], 0x0
	.loc	0 10 13                         ; k.cl:10:13 @[ k.cl:7:35 ]
	v_lshlrev_b32_e32 v5, 2, v0
	.loc	0 11 15                         ; k.cl:11:15 @[ k.cl:7:35 ]
	v_and_b32_e32 v0, 63, v0
	.loc	0 11 3 is_stmt 0                ; k.cl:11:3 @[ k.cl:7:35 ]
	v_lshlrev_b32_e32 v2, 1, v0
	.loc	0 13 40 is_stmt 1               ; k.cl:13:40 @[ k.cl:7:35 ]
	v_xor_b32_e32 v0, 63, v0
	.loc	0 10 13                         ; k.cl:10:13 @[ k.cl:7:35 ]
	s_waitcnt lgkmcnt(0)
	global_load_dword v6, v5, s[4:5]
	.loc	0 13 30                         ; k.cl:13:30 @[ k.cl:7:35 ]
	v_lshlrev_b32_e32 v0, 1, v0
	.loc	0 13 24 is_stmt 0               ; k.cl:13:24 @[ k.cl:7:35 ]
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, twice@rel32@lo+4
	s_addc_u32 s1, s1, twice@rel32@hi+12
	s_mov_b32 s32, 0
	.loc	0 11 29 is_stmt 1               ; k.cl:11:29 @[ k.cl:7:35 ]
	s_waitcnt vmcnt(0)
	v_lshrrev_b32_e32 v1, 16, v6
	.loc	0 11 27 is_stmt 0               ; k.cl:11:27 @[ k.cl:7:35 ]
	v_mul_f16_e32 v3, v6, v1
	.loc	0 11 21                         ; k.cl:11:21 @[ k.cl:7:35 ]
	ds_write_b16 v2, v3
	.loc	0 12 3 is_stmt 1                ; k.cl:12:3 @[ k.cl:7:35 ]
	s_barrier
	.loc	0 13 30                         ; k.cl:13:30 @[ k.cl:7:35 ]
	ds_read_u16 v0, v0
	.loc	0 11 27                         ; k.cl:11:27 @[ k.cl:7:35 ]
	v_alignbit_b32 v7, s0, v6, 16
	.loc	0 13 24                         ; k.cl:13:24 @[ k.cl:7:35 ]
	s_swappc_b64 s[30:31], s[0:1]
.Ltmp6:
	.loc	0 13 66 is_stmt 0               ; k.cl:13:66 @[ k.cl:7:35 ]
	v_pk_add_f16 v1, v6, v7
	.loc	0 13 23                         ; k.cl:13:23 @[ k.cl:7:35 ]
	s_mov_b32 s0, 0x5040100
	v_perm_b32 v0, v1, v0, s0
	.loc	0 13 14                         ; k.cl:13:14 @[ k.cl:7:35 ]
	global_store_dword v5, v0, s[4:5]
.Ltmp7:
	.loc	0 14 1 is_stmt 1                ; k.cl:14:1
	s_endpgm
.Ltmp8:
.Lfunc_end2:
	.size	k, .Lfunc_end2-k
	.cfi_endproc
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel k
		.amdhsa_group_segment_fixed_size 128
		.amdhsa_private_segment_fixed_size 16
		.amdhsa_kernarg_size 8
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_kernarg_preload_length 0
		.amdhsa_user_sgpr_kernarg_preload_offset 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 8
		.amdhsa_next_free_sgpr 34
		.amdhsa_accum_offset 8
		.amdhsa_reserve_vcc 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_tg_split 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
                                        ; -- End function
	.set .Lk.num_vgpr, max(8, .Ltwice.num_vgpr)
	.set .Lk.num_agpr, max(0, .Ltwice.num_agpr)
	.set .Lk.numbered_sgpr, max(33, .Ltwice.numbered_sgpr)
	.set .Lk.num_named_barrier, max(0, .Ltwice.num_named_barrier)
	.set .Lk.private_seg_size, 0+max(.Ltwice.private_seg_size)
	.set .Lk.uses_vcc, or(0, .Ltwice.uses_vcc)
	.set .Lk.uses_flat_scratch, or(0, .Ltwice.uses_flat_scratch)
	.set .Lk.has_dyn_sized_stack, or(0, .Ltwice.has_dyn_sized_stack)
	.set .Lk.has_recursion, or(0, .Ltwice.has_recursion)
	.set .Lk.has_indirect_call, or(0, .Ltwice.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 144
; TotalNumSgprs: 40
; NumVgprs: 8
; NumAgprs: 0
; TotalNumVgprs: 8
; ScratchSize: 16
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 128 bytes/workgroup (compile time only)
; SGPRBlocks: 4
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 40
; NumVGPRsForWavesPerEU: 8
; AccumOffset: 8
; Occupancy: 8
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 1
; COMPUTE_PGM_RSRC3_GFX90A:TG_SPLIT: 0
	.text
	.globl	__clang_ocl_kern_imp_k          ; -- Begin function __clang_ocl_kern_imp_k
	.p2align	6
	.type	__clang_ocl_kern_imp_k,@function
__clang_ocl_kern_imp_k:                 ; @__clang_ocl_kern_imp_k
.Lfunc_begin3:
	.loc	0 7 0                           ; k.cl:7:0
	.cfi_startproc
; %bb.0:
	.cfi_llvm_def_aspace_cfa 64, 0, 6
	.cfi_llvm_register_pair 16, 62, 32, 63, 32
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s3, s33
	.cfi_register 65, 35
	s_mov_b32 s33, s32
	s_xor_saveexec_b64 s[0:1], -1
	scratch_store_dword off, v9, s33        ; 4-byte Folded Spill
	.cfi_offset 2569, 0
	s_mov_b64 exec, s[0:1]
	.cfi_def_cfa_register 65
	v_writelane_b32 v9, s30, 0
	s_add_i32 s32, s32, 16
	s_nop 0
	v_writelane_b32 v9, s31, 1
	.cfi_llvm_vector_registers 16, 2569, 0, 32, 2569, 1, 32
	v_and_b32_e32 v2, 0x3ff, v31
.Ltmp9:
	.loc	0 10 13 prologue_end            ; k.cl:10:13
	v_lshlrev_b32_e32 v2, 2, v2
	v_mov_b32_e32 v3, 0
	v_lshl_add_u64 v[6:7], v[0:1], 0, v[2:3]
	global_load_dword v5, v[6:7], off
	.loc	0 11 3                          ; k.cl:11:3
	s_trap 2
	.loc	0 13 24                         ; k.cl:13:24
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, twice@rel32@lo+4
	s_addc_u32 s1, s1, twice@rel32@hi+12
	.loc	0 11 29                         ; k.cl:11:29
	s_waitcnt vmcnt(0)
	v_lshrrev_b32_e32 v1, 16, v5
	.loc	0 11 27 is_stmt 0               ; k.cl:11:27
	v_mul_f16_e32 v0, v5, v1
	.loc	0 11 21                         ; k.cl:11:21
	ds_write_b16 v0, v0
	.loc	0 12 3 is_stmt 1                ; k.cl:12:3
	s_barrier
	.loc	0 13 30                         ; k.cl:13:30
	ds_read_u16 v0, v0
	.loc	0 11 27                         ; k.cl:11:27
	v_alignbit_b32 v8, s0, v5, 16
	.loc	0 13 24                         ; k.cl:13:24
	s_swappc_b64 s[30:31], s[0:1]
.Ltmp10:
	.loc	0 13 66 is_stmt 0               ; k.cl:13:66
	v_pk_add_f16 v1, v5, v8
	.loc	0 13 23                         ; k.cl:13:23
	s_mov_b32 s0, 0x5040100
	v_perm_b32 v0, v1, v0, s0
	.loc	0 14 1 is_stmt 1                ; k.cl:14:1
	v_readlane_b32 s30, v9, 0
	.loc	0 13 14                         ; k.cl:13:14
	global_store_dword v[6:7], v0, off
	.loc	0 14 1                          ; k.cl:14:1
	v_readlane_b32 s31, v9, 1
	s_mov_b32 s32, s33
	s_xor_saveexec_b64 s[0:1], -1
	scratch_load_dword v9, off, s33         ; 4-byte Folded Reload
	s_mov_b64 exec, s[0:1]
	.cfi_def_cfa_register 64
	s_mov_b32 s33, s3
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Ltmp11:
.Lfunc_end3:
	.size	__clang_ocl_kern_imp_k, .Lfunc_end3-__clang_ocl_kern_imp_k
	.cfi_endproc
                                        ; -- End function
	.set .L__clang_ocl_kern_imp_k.num_vgpr, max(32, .Ltwice.num_vgpr)
	.set .L__clang_ocl_kern_imp_k.num_agpr, max(0, .Ltwice.num_agpr)
	.set .L__clang_ocl_kern_imp_k.numbered_sgpr, max(34, .Ltwice.numbered_sgpr)
	.set .L__clang_ocl_kern_imp_k.num_named_barrier, max(0, .Ltwice.num_named_barrier)
	.set .L__clang_ocl_kern_imp_k.private_seg_size, 16+max(.Ltwice.private_seg_size)
	.set .L__clang_ocl_kern_imp_k.uses_vcc, or(0, .Ltwice.uses_vcc)
	.set .L__clang_ocl_kern_imp_k.uses_flat_scratch, or(0, .Ltwice.uses_flat_scratch)
	.set .L__clang_ocl_kern_imp_k.has_dyn_sized_stack, or(0, .Ltwice.has_dyn_sized_stack)
	.set .L__clang_ocl_kern_imp_k.has_recursion, or(0, .Ltwice.has_recursion)
	.set .L__clang_ocl_kern_imp_k.has_indirect_call, or(0, .Ltwice.has_indirect_call)
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 232
; TotalNumSgprs: 40
; NumVgprs: 32
; NumAgprs: 0
; TotalNumVgprs: 32
; ScratchSize: 32
; MemoryBound: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 32
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 34
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	.debug_abbrev,"",@progbits
	.byte	1                               ; Abbreviation Code
	.byte	17                              ; DW_TAG_compile_unit
	.byte	1                               ; DW_CHILDREN_yes
	.byte	37                              ; DW_AT_producer
	.byte	37                              ; DW_FORM_strx1
	.byte	19                              ; DW_AT_language
	.byte	5                               ; DW_FORM_data2
	.byte	3                               ; DW_AT_name
	.byte	37                              ; DW_FORM_strx1
	.byte	114                             ; DW_AT_str_offsets_base
	.byte	23                              ; DW_FORM_sec_offset
	.byte	16                              ; DW_AT_stmt_list
	.byte	23                              ; DW_FORM_sec_offset
	.byte	27                              ; DW_AT_comp_dir
	.byte	37                              ; DW_FORM_strx1
	.byte	17                              ; DW_AT_low_pc
	.byte	27                              ; DW_FORM_addrx
	.byte	18                              ; DW_AT_high_pc
	.byte	6                               ; DW_FORM_data4
	.byte	115                             ; DW_AT_addr_base
	.byte	23                              ; DW_FORM_sec_offset
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	2                               ; Abbreviation Code
	.byte	46                              ; DW_TAG_subprogram
	.byte	0                               ; DW_CHILDREN_no
	.byte	3                               ; DW_AT_name
	.byte	37                              ; DW_FORM_strx1
	.byte	32                              ; DW_AT_inline
	.byte	33                              ; DW_FORM_implicit_const
	.byte	1
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	3                               ; Abbreviation Code
	.byte	46                              ; DW_TAG_subprogram
	.byte	1                               ; DW_CHILDREN_yes
	.byte	17                              ; DW_AT_low_pc
	.byte	27                              ; DW_FORM_addrx
	.byte	18                              ; DW_AT_high_pc
	.byte	6                               ; DW_FORM_data4
	.byte	122                             ; DW_AT_call_all_calls
	.byte	25                              ; DW_FORM_flag_present
	.byte	3                               ; DW_AT_name
	.byte	37                              ; DW_FORM_strx1
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	4                               ; Abbreviation Code
	.byte	29                              ; DW_TAG_inlined_subroutine
	.byte	0                               ; DW_CHILDREN_no
	.byte	49                              ; DW_AT_abstract_origin
	.byte	19                              ; DW_FORM_ref4
	.byte	17                              ; DW_AT_low_pc
	.byte	27                              ; DW_FORM_addrx
	.byte	18                              ; DW_AT_high_pc
	.byte	6                               ; DW_FORM_data4
	.byte	88                              ; DW_AT_call_file
	.byte	11                              ; DW_FORM_data1
	.byte	89                              ; DW_AT_call_line
	.byte	11                              ; DW_FORM_data1
	.byte	87                              ; DW_AT_call_column
	.byte	11                              ; DW_FORM_data1
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	5                               ; Abbreviation Code
	.byte	72                              ; DW_TAG_call_site
	.byte	0                               ; DW_CHILDREN_no
	.ascii	"\204\001"                      ; DW_AT_call_target_clobbered
	.byte	24                              ; DW_FORM_exprloc
	.byte	125                             ; DW_AT_call_return_pc
	.byte	27                              ; DW_FORM_addrx
	.byte	0                               ; EOM(1)
	.byte	0                               ; EOM(2)
	.byte	0                               ; EOM(3)
	.section	.debug_info,"",@progbits
.Lcu_begin0:
	.long	.Ldebug_info_end0-.Ldebug_info_start0 ; Length of Unit
.Ldebug_info_start0:
	.short	5                               ; DWARF version number
	.byte	1                               ; DWARF Unit Type
	.byte	8                               ; Address Size (in bytes)
	.long	.debug_abbrev                   ; Offset Into Abbrev. Section
	.byte	1                               ; Abbrev [1] 0xc:0x3a DW_TAG_compile_unit
	.byte	0                               ; DW_AT_producer
	.short	21                              ; DW_AT_language
	.byte	1                               ; DW_AT_name
	.long	.Lstr_offsets_base0             ; DW_AT_str_offsets_base
	.long	.Lline_table_start0             ; DW_AT_stmt_list
	.byte	2                               ; DW_AT_comp_dir
	.byte	0                               ; DW_AT_low_pc
	.long	.Lfunc_end3-.Lfunc_begin0       ; DW_AT_high_pc
	.long	.Laddr_table_base0              ; DW_AT_addr_base
	.byte	2                               ; Abbrev [2] 0x23:0x2 DW_TAG_subprogram
	.byte	3                               ; DW_AT_name
                                        ; DW_AT_inline
	.byte	3                               ; Abbrev [3] 0x25:0x20 DW_TAG_subprogram
	.byte	1                               ; DW_AT_low_pc
	.long	.Lfunc_end2-.Lfunc_begin2       ; DW_AT_high_pc
                                        ; DW_AT_call_all_calls
	.byte	3                               ; DW_AT_name
	.byte	4                               ; Abbrev [4] 0x2c:0xd DW_TAG_inlined_subroutine
	.long	35                              ; DW_AT_abstract_origin
	.byte	1                               ; DW_AT_low_pc
	.long	.Ltmp7-.Lfunc_begin2            ; DW_AT_high_pc
	.byte	0                               ; DW_AT_call_file
	.byte	7                               ; DW_AT_call_line
	.byte	35                              ; DW_AT_call_column
	.byte	5                               ; Abbrev [5] 0x39:0xb DW_TAG_call_site
	.byte	8                               ; DW_AT_call_target_clobbered
	.byte	144
	.byte	32
	.byte	147
	.byte	4
	.byte	144
	.byte	33
	.byte	147
	.byte	4
	.byte	2                               ; DW_AT_call_return_pc
	.byte	0                               ; End Of Children Mark
	.byte	0                               ; End Of Children Mark
.Ldebug_info_end0:
	.section	.debug_str_offsets,"",@progbits
	.long	20                              ; Length of String Offsets Set
	.short	5
	.short	0
.Lstr_offsets_base0:
	.section	.debug_str,"MS",@progbits,1
.Linfo_string0:
	.asciz	"clang version 23.1.3" ; string offset=0 ; clang version 23.1.3 (https://github.com/conda-forge/clangdev-feedstock 846d5eb2556c29463558d2bae20a3ef40192f71e)
.Linfo_string1:
	.asciz	"k.cl"                          ; string offset=114 ; k.cl
.Linfo_string2:
	.asciz	"."                             ; string offset=119 ; .
.Linfo_string3:
	.asciz	"k"                             ; string offset=121 ; k
	.section	.debug_str_offsets,"",@progbits
	.long	.Linfo_string0
	.long	.Linfo_string1
	.long	.Linfo_string2
	.long	.Linfo_string3
	.section	.debug_addr,"",@progbits
	.long	.Ldebug_addr_end0-.Ldebug_addr_start0 ; Length of contribution
.Ldebug_addr_start0:
	.short	5                               ; DWARF version number
	.byte	8                               ; Address size
	.byte	0                               ; Segment selector size
.Laddr_table_base0:
	.quad	.Lfunc_begin0
	.quad	.Lfunc_begin2
	.quad	.Ltmp6
.Ldebug_addr_end0:
	.ident	"clang version 23.1.3"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .agpr_count:     0
    .args:
      - .address_space:  global
        .offset:         0
        .size:           8
        .type_name:      'half2*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 128
    .kernarg_segment_align: 8
    .kernarg_segment_size: 8
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           k
    .private_segment_fixed_size: 16
    .sgpr_count:     40
    .sgpr_spill_count: 0
    .symbol:         k.kd
    .uses_dynamic_stack: false
    .vgpr_count:     8
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa-unknown-gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
	.section	.debug_line,"",@progbits
.Lline_table_start0:
