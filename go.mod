module example.com/termrast

go 1.26
