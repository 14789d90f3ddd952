// Package formula reads and evaluates the check of an expect. The syntax is a
// subset of github.com/expr-lang/expr, whose parser it uses. That library
// computes in floats, so the arithmetic is done here, in exact fractions.
package formula

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// mostBytes bounds a check, and with it the work: it has no loops.
const mostBytes = 1000

// A Check is a condition on variables.
type Check struct {
	Source string
	Names  []string // of the variables that it uses

	root    ast.Node
	numbers map[ast.Node]*big.Rat // its literals
}

// A kind is a set of the types that a part of a check can stand for.
type kind int

const (
	numeric kind = 1 << iota
	textual
	truth
)

// Parse reads a check, and makes sure that it comes to true or false.
func Parse(source string) (*Check, error) {
	if len(source) > mostBytes {
		return nil, fmt.Errorf("it is longer than %d bytes", mostBytes)
	}
	tree, err := parser.Parse(source)
	if e, ok := errors.AsType[*file.Error](err); ok {
		return nil, errors.New(e.Message)
	} else if err != nil {
		return nil, err
	}
	c := &Check{Source: source, root: tree.Node, numbers: map[ast.Node]*big.Rat{}}
	switch k, err := c.kind(c.root); {
	case err != nil:
		return nil, err
	case k != truth:
		return nil, errors.New("it does not come to true or false")
	case len(c.Names) == 0:
		return nil, errors.New("it uses no variable")
	}
	return c, nil
}

func (c *Check) kind(node ast.Node) (kind, error) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if !slices.Contains(c.Names, n.Value) {
			c.Names = append(c.Names, n.Value)
		}
		return numeric | textual, nil
	case *ast.StringNode:
		return textual, nil
	case *ast.IntegerNode, *ast.FloatNode:
		at := n.Location()
		if c.numbers[n] = number(string([]rune(c.Source)[at.From:at.To])); c.numbers[n] == nil {
			return 0, errors.New("a number must be plain digits, as in 1250 or 0.5")
		}
		return numeric, nil
	case *ast.UnaryNode:
		if n.Operator == "-" || n.Operator == "+" {
			return numeric, c.operands(n.Operator, numeric, n.Node)
		}
		return truth, c.operands(n.Operator, truth, n.Node)
	case *ast.BuiltinNode:
		if n.Name == "abs" && len(n.Arguments) == 1 {
			return numeric, c.operands(n.Name, numeric, n.Arguments...)
		}
	case *ast.BinaryNode:
		switch op := n.Operator; op {
		case "+", "-", "*", "/", "%":
			return numeric, c.operands(op, numeric, n.Left, n.Right)
		case "<", "<=", ">", ">=":
			return truth, c.operands(op, numeric, n.Left, n.Right)
		case "==", "!=":
			return truth, c.operands(op, numeric|textual, n.Left, n.Right)
		case "contains", "startsWith", "endsWith":
			return truth, c.operands(op, textual, n.Left, n.Right)
		case "and", "&&", "or", "||":
			return truth, c.operands(op, truth, n.Left, n.Right)
		}
	}
	return 0, fmt.Errorf("a check cannot hold `%s`", node)
}

func (c *Check) operands(op string, want kind, nodes ...ast.Node) error {
	for _, n := range nodes {
		k, err := c.kind(n)
		if err != nil {
			return err
		}
		if want &= k; want == 0 {
			return fmt.Errorf("`%s` is of the wrong type for `%s`", n, op)
		}
	}
	return nil
}
