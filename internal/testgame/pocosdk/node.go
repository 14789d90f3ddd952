package pocosdk

import (
	"fmt"
	"strings"
)

// Node writes a visible node in the middle of the surface. The fields, which are
// members of a JSON object, replace or add to those of its payload.
func Node(name, fields string, children ...string) string {
	node := fmt.Sprintf(`{"name":%q,"payload":{"name":%[1]q,"type":"Node","visible":true,"pos":[0.5,0.5],"size":[0.2,0.2],"scale":[1,1],"anchorPoint":[0.5,0.5]%s}`,
		name, strings.TrimSuffix(","+fields, ","))
	if len(children) > 0 {
		node += `,"children":[` + strings.Join(children, ",") + `]`
	}
	return node + "}"
}
