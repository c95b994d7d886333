package kafka

import (
	"context"
	"fmt"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
)

// DeleteRecords is a request that kafka-go does not have.
type (
	deleteRequest struct {
		Topics  []deleteTopic `kafka:"min=v1,max=v1"`
		Timeout int32         `kafka:"min=v1,max=v1"`
	}
	deleteTopic struct {
		Name       string            `kafka:"min=v1,max=v1"`
		Partitions []deletePartition `kafka:"min=v1,max=v1"`
	}
	deletePartition struct {
		Index  int32 `kafka:"min=v1,max=v1"`
		Offset int64 `kafka:"min=v1,max=v1"`
	}
	deleteResponse struct {
		Throttle int32 `kafka:"min=v1,max=v1"`
		Topics   []struct {
			Name       string `kafka:"min=v1,max=v1"`
			Partitions []struct {
				Index     int32 `kafka:"min=v1,max=v1"`
				LogStart  int64 `kafka:"min=v1,max=v1"`
				ErrorCode int16 `kafka:"min=v1,max=v1"`
			} `kafka:"min=v1,max=v1"`
		} `kafka:"min=v1,max=v1"`
	}
)

func init() { protocol.Register(&deleteRequest{}, &deleteResponse{}) }

func (*deleteRequest) ApiKey() protocol.ApiKey  { return protocol.DeleteRecords }
func (*deleteResponse) ApiKey() protocol.ApiKey { return protocol.DeleteRecords }

// Broker sends the request to the leader of its one partition.
func (r *deleteRequest) Broker(cluster protocol.Cluster) (protocol.Broker, error) {
	topic, index := r.Topics[0].Name, r.Topics[0].Partitions[0].Index
	partition, known := cluster.Topics[topic].Partitions[index]
	if leader, up := cluster.Brokers[partition.Leader]; known && up {
		return leader, nil
	}
	return protocol.Broker{ID: -1}, protocol.NewErrNoLeader(topic, index)
}

// DeleteBefore removes a partition's records before an offset. With 0 it only tests the permission.
func (c *Cluster) DeleteBefore(ctx context.Context, p Partition, offset int64) error {
	request := &deleteRequest{[]deleteTopic{{p.Topic, []deletePartition{{int32(p.ID), offset}}}}, int32(requestTimeout.Milliseconds())}
	reply, err := roundTrip[*deleteResponse](ctx, c, request)
	if err == nil && len(reply.Topics) > 0 && len(reply.Topics[0].Partitions) > 0 {
		if code := reply.Topics[0].Partitions[0].ErrorCode; code != 0 {
			err = kafkago.Error(code)
		}
	}
	return c.explain("delete records of "+p.String(), err)
}

// MoveIdleGroup sets the offset of a group that has no members.
func (c *Cluster) MoveIdleGroup(ctx context.Context, group string, p Partition, offset int64) error {
	reply, err := c.client.OffsetCommit(ctx, &kafkago.OffsetCommitRequest{
		GroupID: group, GenerationID: -1, Topics: map[string][]kafkago.OffsetCommit{p.Topic: {{Partition: p.ID, Offset: offset}}},
	})
	if err == nil && len(reply.Topics[p.Topic]) > 0 {
		err = reply.Topics[p.Topic][0].Error
	}
	return c.explain(fmt.Sprintf("commit the offsets of group %q", group), err)
}
