# A kernel inside a plain C program. `make && ./reduce` needs an installed Weir; the program does not.
WEIRCC ?= weircc
CFLAGS ?= -O2 -Wall

reduce: main.o reduce.o
	$(CC) $^ -o $@ -pthread $$(pkg-config --libs weir)

main.o: main.c reduce.h

%.o %.h: %.cl
	$(WEIRCC) $< -o $*.o --header $*.h

clean:
	rm -f reduce main.o reduce.o reduce.h
