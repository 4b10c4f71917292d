.set VALUE, 1
