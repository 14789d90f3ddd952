// Gen writes the AVX2 versions of the kernels. It is a module of its own, so
// that midwatch does not depend on avo.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	weigh()
	blur()
	halve()
	accumulate()
	interpolate()
	means()
	moments()
	sift()
	Generate()
}

func begin(name, parameters string) {
	TEXT(name+"AVX2", NOSPLIT, "func"+parameters)
	Pragma("noescape")
}

func base(name string) Register { return Load(Param(name).Base(), GP64()) }

func at(base, index Register, scale uint8, offset int) Mem {
	return Mem{Base: base, Index: index, Scale: scale, Disp: offset}
}

// each runs body for i from 0 to the length of a slice, which is a multiple of step and not 0.
func each(slice string, step uint64, body func(i Register)) {
	i, n := GP64(), Load(Param(slice).Len(), GP64())
	XORQ(i, i)
	Label("loop")
	body(i)
	ADDQ(Imm(step), i)
	CMPQ(i, n)
	JB(LabelRef("loop"))
}

func end() {
	VZEROUPPER()
	RET()
}

func broadcast(from Register) VecVirtual {
	v := YMM()
	VMOVD(from, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func constant(value uint32) VecVirtual {
	r := GP32()
	MOVL(U32(value), r)
	return broadcast(r)
}

func zero() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

// meanOf averages 32 bytes of two rows.
func meanOf(top, bottom Mem) VecVirtual {
	v := YMM()
	VMOVDQU(top, v)
	VPAVGB(bottom, v, v)
	return v
}

func weigh() {
	order := GLOBL("packedOrder", RODATA|NOPTR) // packing works within each half of a vector
	for i, from := range []uint32{0, 4, 1, 5, 2, 6, 3, 7} {
		DATA(4*i, U32(from))
	}
	begin("weigh", "(dst, pix []byte, weights uint32)")
	dst, pix, weights, restore := base("dst"), base("pix"), broadcast(Load(Param("weights"), GP32())), YMM()
	VMOVDQU(order, restore)
	each("dst", 32, func(i Register) {
		var v [4]VecVirtual
		for k := range v {
			v[k] = YMM()
			VMOVDQU(at(pix, i, 4, 32*k), v[k])
			VPMADDUBSW(weights, v[k], v[k])
		}
		for _, k := range []int{0, 2} {
			VPHADDW(v[k+1], v[k], v[k])
			VPSRLW(Imm(6), v[k], v[k])
		}
		VPACKUSWB(v[2], v[0], v[0])
		VPERMD(v[0], restore, v[0])
		VMOVDQU(v[0], at(dst, i, 1, 0))
	})
	end()
}

func blur() {
	begin("blur", "(dst, top, bottom []byte)")
	dst, top, bottom := base("dst"), base("top"), base("bottom")
	each("dst", 32, func(i Register) {
		v := meanOf(at(top, i, 1, 0), at(bottom, i, 1, 0))
		VPAVGB(meanOf(at(top, i, 1, 1), at(bottom, i, 1, 1)), v, v)
		VMOVDQU(v, at(dst, i, 1, 0))
	})
	end()
}

func halve() {
	begin("halve", "(dst, top, bottom []byte)")
	dst, top, bottom, ones, none := base("dst"), base("top"), base("bottom"), constant(0x01010101), zero()
	each("dst", 32, func(i Register) {
		var v [2]VecVirtual
		for k := range v {
			v[k] = meanOf(at(top, i, 2, 32*k), at(bottom, i, 2, 32*k))
			VPMADDUBSW(ones, v[k], v[k])
			VPAVGW(none, v[k], v[k])
		}
		VPACKUSWB(v[1], v[0], v[0])
		VPERMQ(Imm(0b11_01_10_00), v[0], v[0])
		VMOVDQU(v[0], at(dst, i, 1, 0))
	})
	end()
}

func accumulate() {
	begin("accumulate", "(row, above []uint32, values []byte)")
	row, above, values, carry, last := base("row"), base("above"), base("values"), zero(), constant(7)
	each("row", 8, func(i Register) {
		words, shifted, v, total := XMM(), XMM(), YMM(), YMM()
		VPMOVZXBW(at(values, i, 1, 0), words)
		for _, bytes := range []uint64{2, 4, 8} {
			VPSLLDQ(Imm(bytes), words, shifted)
			VPADDW(shifted, words, words)
		}
		VPMOVZXWD(words, v)
		VPERMD(v, last, total)
		VPADDD(carry, v, v)
		VPADDD(total, carry, carry)
		VPADDD(at(above, i, 4, 0), v, v)
		VMOVDQU(v, at(row, i, 4, 0))
	})
	end()
}

// interpolate loads each column's two neighbours as one word, since gathers are slow.
func interpolate() {
	begin("interpolate", "(dst, top, bottom, columns []uint32, down uint32)")
	dst, top, bottom, columns := base("dst"), base("top"), base("bottom"), base("columns")
	down, fraction := broadcast(Load(Param("down"), GP32())), constant(15)
	between := func(from, to, share Register) { // leaves it in from
		VPSUBD(from, to, to)
		VPMULLD(share, to, to)
		VPSLLD(Imm(4), from, from)
		VPADDD(to, from, from)
	}
	each("dst", 4, func(i Register) {
		rows := [2]VecVirtual{YMM(), YMM()}
		for k := range 4 {
			x := GP64()
			MOVL(at(columns, i, 4, 4*k), x.As32())
			SHRL(Imm(4), x.As32())
			for r, row := range []Register{top, bottom} {
				if k == 0 {
					VPBROADCASTQ(at(row, x, 4, 0), rows[r])
					continue
				}
				next := YMM()
				VPBROADCASTQ(at(row, x, 4, 0), next)
				VPBLENDD(Imm(3<<(2*k)), next, rows[r], rows[r])
			}
		}
		between(rows[0], rows[1], down)
		upper, left, right, across := XMM(), XMM(), XMM(), XMM()
		VEXTRACTI128(Imm(1), rows[0], upper)
		VSHUFPS(Imm(0b10_00_10_00), upper, rows[0].AsX(), left)
		VSHUFPS(Imm(0b11_01_11_01), upper, rows[0].AsX(), right)
		VPAND(at(columns, i, 4, 0), fraction.AsX(), across)
		between(left, right, across)
		VMOVDQU(left, at(dst, i, 4, 0))
	})
	end()
}

func means() {
	begin("means", "(dst []float32, upper, lower []uint32, perWidth []float32, perHeight float32)")
	dst, upper, lower, perWidth, perHeight := base("dst"), base("upper"), base("lower"), base("perWidth"), YMM()
	height, _ := Param("perHeight").Resolve()
	VBROADCASTSS(height.Addr, perHeight)
	each("dst", 8, func(i Register) {
		v := YMM()
		VMOVDQU(at(lower, i, 4, 4), v)
		VPSUBD(at(upper, i, 4, 4), v, v)
		VPSUBD(at(lower, i, 4, 0), v, v)
		VPADDD(at(upper, i, 4, 0), v, v)
		VCVTDQ2PS(v, v)
		VMULPS(at(perWidth, i, 4, 0), v, v)
		VMULPS(perHeight, v, v)
		VMOVUPS(v, at(dst, i, 4, 0))
	})
	end()
}

func moments() {
	begin("moments", "(cells, values, weights []float32, sums *[3]float64)")
	cells, values, weights := base("cells"), base("values"), base("weights")
	var sums [3][2]VecVirtual // two of each, so that one need not wait for the other
	for k := range sums {
		sums[k] = [2]VecVirtual{zero(), zero()}
	}
	each("cells", 8, func(i Register) {
		for half := range 2 {
			narrow, cell, value := XMM(), YMM(), YMM()
			VMOVUPS(at(cells, i, 4, 16*half), narrow)
			VMULPS(at(weights, i, 4, 16*half), narrow, narrow)
			VCVTPS2PD(narrow, cell)
			VCVTPS2PD(at(values, i, 4, 16*half), value)
			VADDPD(cell, sums[0][half], sums[0][half])
			VFMADD231PD(cell, cell, sums[1][half])
			VFMADD231PD(value, cell, sums[2][half])
		}
	})
	out := Load(Param("sums"), GP64())
	for k, sum := range sums {
		upper := XMM()
		VADDPD(sum[1], sum[0], sum[0])
		VEXTRACTF128(Imm(1), sum[0], upper)
		VADDPD(sum[0].AsX(), upper, upper)
		VHADDPD(upper, upper, upper)
		VMOVSD(upper, Mem{Base: out, Disp: 8 * k})
	}
	end()
}

func sift() {
	const hitSize, testSize = 8, 16
	begin("sift", "(hits *int32, room int, cells *byte, tests *int32, count int) int")
	hits, first, tests := Load(Param("hits"), GP64()), Load(Param("cells"), GP64()), Load(Param("tests"), GP64())
	stop, lastTest, cells, n, none := Load(Param("room"), GP64()), Load(Param("count"), GP64()), GP64(), GP64(), zero()
	SHLQ(Imm(5), stop)
	ADDQ(first, stop)
	IMUL3Q(Imm(testSize), lastTest, lastTest)
	ADDQ(tests, lastTest)
	MOVQ(first, cells)
	XORQ(n, n)

	Label("places")
	test, alive, failed := GP64(), GP32(), zero()
	MOVQ(tests, test)
	MOVL(U32(0xffffffff), alive)
	Label("tests")
	for k := range 2 {
		bright, dark, v, margin := GP64(), GP64(), YMM(), YMM()
		MOVLQSX(Mem{Base: test, Disp: k * testSize}, bright)
		MOVLQSX(Mem{Base: test, Disp: k*testSize + 4}, dark)
		VPBROADCASTD(Mem{Base: test, Disp: k*testSize + 8}, margin)
		VMOVDQU(at(cells, bright, 1, 0), v)
		VPSUBUSB(at(cells, dark, 1, 0), v, v)
		VPSUBUSB(margin, v, v)
		VPCMPEQB(none, v, v)
		VPSUBB(v, failed, failed)
	}
	lives, left := YMM(), GP32()
	VPBROADCASTD(Mem{Base: test, Disp: testSize + 12}, lives)
	VPCMPGTB(failed, lives, lives)
	VPMOVMSKB(lives, left)
	ANDL(left, alive)
	JZ(LabelRef("next"))
	ADDQ(Imm(2*testSize), test)
	CMPQ(test, lastTest)
	JB(LabelRef("tests"))
	offset := GP64()
	MOVQ(cells, offset)
	SUBQ(first, offset)
	MOVL(offset.As32(), at(hits, n, hitSize, 0))
	MOVL(alive, at(hits, n, hitSize, 4))
	INCQ(n)
	Label("next")
	ADDQ(Imm(32), cells)
	CMPQ(cells, stop)
	JB(LabelRef("places"))
	Store(n, ReturnIndex(0))
	end()
}
