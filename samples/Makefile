# Checks each kernel when it, a file that it includes, or the config has changed.
KERNELS = saxpy_gcn.s matrix_cdna.s reverse_rdna.s

lint: $(KERNELS:.s=.checked)
.PHONY: lint

%.checked: %.s
	gcnregs check --quiet --werror --disable unused-budget --depfile $@.d $<
	touch $@

-include $(KERNELS:.s=.checked.d)
