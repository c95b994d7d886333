package kafka

import (
	"cmp"
	"slices"
	"sync"

	kafkago "github.com/segmentio/kafka-go"
)

// balancer gives each partition to the member that has the fewest. kafka-go's
// balancers start afresh for each topic, so one replica would get every topic
// that has a single partition.
type balancer struct {
	protocol string
	// sole gives a member every partition that it can take, so that one member has all.
	sole bool

	mu sync.Mutex
	// shared counts each topic's partitions in the last assignment made here.
	shared map[string]int
}

func (b *balancer) ProtocolName() string    { return b.protocol }
func (*balancer) UserData() ([]byte, error) { return nil, nil }

// AssignGroups runs on the group's leader only.
func (b *balancer) AssignGroups(members []kafkago.GroupMember, partitions []kafkago.Partition) kafkago.GroupMemberAssignments {
	slices.SortFunc(members, func(a, b kafkago.GroupMember) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(partitions, func(a, b kafkago.Partition) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.ID, b.ID))
	})
	assignments := kafkago.GroupMemberAssignments{}
	for _, member := range members {
		assignments[member.ID] = map[string][]int{}
	}
	load, shared := map[string]int{}, map[string]int{}
	for _, p := range partitions {
		owner := ""
		for _, member := range members {
			if slices.Contains(member.Topics, p.Topic) && (owner == "" || !b.sole && load[member.ID] < load[owner]) {
				owner = member.ID
			}
		}
		if owner != "" {
			assignments[owner][p.Topic] = append(assignments[owner][p.Topic], p.ID)
			load[owner]++
			shared[p.Topic]++
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.shared = shared
	return assignments
}

// take returns what was shared out since the last call: nil unless this member leads the group.
func (b *balancer) take() map[string]int {
	b.mu.Lock()
	defer b.mu.Unlock()
	shared := b.shared
	b.shared = nil
	return shared
}
