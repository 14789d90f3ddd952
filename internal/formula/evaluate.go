package formula

import (
	"fmt"
	"math/big"
	"strings"
	"unicode"

	"github.com/expr-lang/expr/ast"
)

// An Outcome is what a check came to.
type Outcome struct {
	Holds bool
	// Doubt says why it could not be judged, if so. Holds is then false.
	Doubt string
	// Working lists the comparisons with their values, such as "950 == 900".
	Working []string
}

type evaluation struct {
	*Check
	Outcome
	values  map[string]Value
	show    func(string) string
	garbled bool // a variable that must be a number has no digit
}

// Evaluate works the check out. Every part is evaluated, so no `or` hides a
// bad value. Texts enter the outcome only through show.
func (c *Check) Evaluate(values map[string]Value, show func(string) string) Outcome {
	e := evaluation{Check: c, values: values, show: show}
	for _, name := range c.Names {
		if v, set := values[name]; !set {
			return Outcome{Doubt: name + " is not set: the step that sets it did not run or match since this chain of cases began"}
		} else if v.cut {
			return Outcome{Doubt: fmt.Sprintf(`the pattern of %s took only %s of a longer number; take all of it, as with [-\d,.]+`, name, show(v.Text))}
		}
	}
	e.Holds = e.holds(c.root) && e.Doubt == "" && !e.garbled
	return e.Outcome
}

func (e *evaluation) holds(node ast.Node) bool {
	n, binary := node.(*ast.BinaryNode)
	if !binary {
		not, ok := node.(*ast.UnaryNode)
		return ok && !e.holds(not.Node)
	}
	switch n.Operator {
	case "and", "&&":
		a, b := e.holds(n.Left), e.holds(n.Right)
		return a && b
	case "or", "||":
		a, b := e.holds(n.Left), e.holds(n.Right)
		return a || b
	}
	if a, b, ok := e.texts(n); ok {
		e.Working = append(e.Working, e.show(a)+" "+n.Operator+" "+e.show(b))
		return map[string]bool{
			"==": a == b, "!=": a != b,
			"contains": strings.Contains(a, b), "startsWith": strings.HasPrefix(a, b), "endsWith": strings.HasSuffix(a, b),
		}[n.Operator]
	}
	a, b := e.number(n.Left), e.number(n.Right)
	if !e.garbled {
		e.Working = append(e.Working, decimal(a)+" "+n.Operator+" "+decimal(b))
	}
	order := a.Cmp(b)
	return map[string]bool{"==": order == 0, "!=": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0}[n.Operator]
}

// texts returns the two sides of a comparison, if they compare as text.
func (e *evaluation) texts(n *ast.BinaryNode) (a, b string, ok bool) {
	side := func(node ast.Node) (text string, quoted, ok bool) {
		switch n := node.(type) {
		case *ast.StringNode:
			return n.Value, true, true
		case *ast.IdentifierNode:
			return e.values[n.Value].Text, false, true
		}
		return "", false, false
	}
	a, quotedA, okA := side(n.Left)
	b, quotedB, okB := side(n.Right)
	switch n.Operator {
	case "<", "<=", ">", ">=":
		return a, b, false
	case "==", "!=":
		return a, b, okA && okB && (quotedA || quotedB || number(a) == nil && number(b) == nil)
	}
	return a, b, true
}

func (e *evaluation) number(node ast.Node) *big.Rat {
	z := new(big.Rat)
	switch n := node.(type) {
	case *ast.IdentifierNode:
		text := e.values[n.Value].Text
		if v := labelled(text); v != nil {
			return v
		}
		if strings.ContainsFunc(text, unicode.IsDigit) {
			e.Doubt = fmt.Sprintf("%s is %s, which is not clearly one number such as 1,250 or 12.5; capture only the number, or compare it with quoted text", n.Value, e.show(text))
		} else {
			e.garbled, e.Working = true, append(e.Working, n.Value+" is no number")
		}
		return z
	case *ast.UnaryNode:
		if n.Operator == "-" {
			return z.Neg(e.number(n.Node))
		}
		return e.number(n.Node)
	case *ast.BuiltinNode:
		return z.Abs(e.number(n.Arguments[0]))
	case *ast.BinaryNode:
		return e.compute(n.Operator, e.number(n.Left), e.number(n.Right))
	}
	return e.numbers[node]
}

func (e *evaluation) compute(op string, a, b *big.Rat) *big.Rat {
	z := new(big.Rat)
	switch {
	case op == "+":
		return z.Add(a, b)
	case op == "-":
		return z.Sub(a, b)
	case op == "*":
		return z.Mul(a, b)
	case b.Sign() == 0:
		if e.Doubt == "" && !e.garbled {
			e.Doubt = "it divides by zero"
		}
		return z
	case op == "/":
		return z.Quo(a, b)
	}
	z.Quo(a, b)
	z.SetInt(new(big.Int).Quo(z.Num(), z.Denom()))
	return z.Sub(a, z.Mul(z, b))
}
