package frames

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/go-gota/gota/dataframe"

	"github.com/pukit-go/pukit/internal/table"
	"github.com/pukit-go/pukit/internal/vec"
)

// A Condition compares a column with values.
type Condition struct {
	Column, Operator string
	Values           []any
}

// Filter returns the rows that meet all the conditions.
func Filter(frame dataframe.DataFrame, conditions ...Condition) (dataframe.DataFrame, error) {
	if err := Check(frame); err != nil {
		return Failed(err)
	}
	rows := vec.Span(0, frame.Nrow())
	for _, condition := range conditions {
		c, err := frameColumn(frame, condition.Column)
		if err != nil {
			return Failed(err)
		}
		passes, err := condition.test(c)
		if err != nil {
			return Failed(fmt.Errorf("pukit: the condition on column %q: %w", c.Name, err))
		}
		rows = slices.DeleteFunc(rows, func(row int) bool { return !passes(row) })
	}
	return frame.Subset(rows), nil
}

func frameColumn(frame dataframe.DataFrame, name string) (table.Column, error) {
	if err := Check(frame); err != nil {
		return table.Column{}, err
	}
	names := frame.Names()
	j, err := findColumn(names, name)
	if err != nil {
		return table.Column{}, err
	}
	return table.ColumnAt(frame, j, names[j], frame.Types()[j]), nil
}

// acceptedOrders gives the results of a comparison that each operator accepts; != is taken as not ==.
var acceptedOrders = map[string][]int{"==": {0}, "!=": {0}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

func (w Condition) test(c table.Column) (func(row int) bool, error) {
	accepted, known := acceptedOrders[w.Operator]
	equality := w.Operator == "==" || w.Operator == "!="
	switch {
	case !known:
		return nil, fmt.Errorf("the operator is %q; use ==, !=, <, <=, > or >=", w.Operator)
	case len(w.Values) == 0:
		return nil, errors.New("there is no value to compare with; give one, or nil for a missing value")
	case !equality && (len(w.Values) > 1 || w.Values[0] == nil):
		return nil, fmt.Errorf("%s takes one value, which is not nil", w.Operator)
	}
	var comparisons []func(row int) int
	takesMissing := false
	for _, value := range w.Values {
		if value == nil {
			takesMissing = true
			continue
		}
		compare, err := comparison(c, value)
		if err != nil {
			return nil, err
		}
		comparisons = append(comparisons, compare)
	}
	return func(row int) bool {
		matches := takesMissing
		if !c.Missing(row) {
			matches = slices.ContainsFunc(comparisons, func(compare func(int) int) bool { return slices.Contains(accepted, compare(row)) })
		}
		return matches != (w.Operator == "!=")
	}, nil
}

// unordered is the result of comparing with what is missing.
const unordered = 2

// comparison returns a function that orders a row's cell against value.
func comparison(c table.Column, value any) (func(row int) int, error) {
	text, isText := "", false
	switch v := reflect.ValueOf(value); {
	case v.Type() == reflect.TypeFor[time.Time]():
		text, isText = value.(time.Time).Format(time.RFC3339Nano), true
	case v.Kind() == reflect.String:
		text, isText = v.String(), true
	case v.Kind() == reflect.Bool:
		text = strconv.FormatBool(v.Bool())
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat() && !math.IsNaN(v.Float()):
		text = table.FormatNumber(v.Float())
	default:
		return nil, fmt.Errorf("cannot compare with %v; give a number, bool, string or time, or nil for a missing value", value)
	}
	numbers := c.Numbers
	number, isNumber := table.ParseNumber(table.Key(text))
	if c.Kind == table.Text {
		days, isDate := table.NewClock().Days(text)
		if isText && !isDate {
			return func(row int) int { return cmp.Compare(c.Texts[row], text) }, nil
		}
		q := table.ReadQuantities(c.Texts)
		if len(q.Unread) > 0 || q.Codes || q.Read > 0 && q.Dates != isDate {
			if isText {
				return func(row int) int { return cmp.Compare(c.Texts[row], text) }, nil
			}
			return nil, fmt.Errorf("the column holds text, but the value is %v; give a string", value)
		}
		if numbers = q.Values; isDate {
			number, isNumber = days, true
		}
	}
	if !isNumber {
		return nil, fmt.Errorf("the column holds numbers or booleans, but the value is %q", text)
	}
	return func(row int) int {
		if math.IsNaN(numbers[row]) {
			return unordered
		}
		return cmp.Compare(numbers[row], number)
	}, nil
}
