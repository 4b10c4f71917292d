# data[i] *= factor, for CLRX's assembler and AMD's OpenCL 2.0 driver, in workgroups of 64.
.amdcl2
.gpu Ellesmere
.64bit
.driver_version 240000

arguments = %s[4:5]
group_id  = %s6
data      = %s[8:9]
factor    = %s10
address   = %v[2:3]

.macro add64 sum, pointer, offset
    v_mov_b32 \sum[1], \pointer[1]
    v_add_u32 \sum[0], vcc, \pointer[0], \offset
    v_addc_u32 \sum[1], vcc, 0, \sum[1], vcc
.endm

.kernel scale
    .config
        .dims x
        .cws 64, 1, 1
        .sgprsnum 11                    # VCC comes on top.
        .vgprsnum 4
        .useargs
        .setupargs                      # Six hidden arguments of 8 bytes.
        .arg data, float*, global
        .arg factor, float
    .text
        s_load_dwordx2 data, arguments, 6*8
        s_load_dword factor, arguments, 7*8
        s_lshl_b32 group_id, group_id, 6
        v_add_u32 v0, vcc, group_id, v0; v_lshlrev_b32 v0, 2, v0
        s_waitcnt lgkmcnt(0)
        add64 address, data, v0
        flat_load_dword v1, address
        s_waitcnt vmcnt(0)
        v_mul_f32 v1, factor, v1
        flat_store_dword address, v1
        s_endpgm
