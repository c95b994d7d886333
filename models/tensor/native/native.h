// What gotch does not bind. A handle is a torch::Tensor*, as in gotch, and
// errors go to gotch's thread-local slot.
#pragma once
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void fm_set_threads(int threads);
int fm_has_int8(void);
void fm_allow_avx512(int allowed);
// fm_trim gives free memory back to the system.
void fm_trim(void);

// A session belongs to one OS thread and owns every tracked tensor.
void fm_enter(int device, int precision, int training, uint64_t seed);
void fm_leave(void);
// fm_error takes the pending error, if there is one.
char *fm_error(void);
// fm_track hands a new tensor, or none, to the session and returns the pending error.
char *fm_track(void *t);
int64_t fm_mark(void);
void fm_release(int64_t mark, void **keep, int count);
void *fm_persist(void *t, int requires_grad);
void fm_free(void *t);
int fm_device(void);
int fm_precision(void);

void *fm_from_data(const void *data, const int64_t *shape, int rank, int dtype);
void *fm_linear(void *x, void *weight, void *bias, int gelu);
void *fm_matmul(void *a, void *b);
void *fm_layer_norm(void *x, void *weight, void *bias, double epsilon);
// fm_layer takes the weights in the order of Go's Layer, and answers as fm_attend does, or with null if the kernel does not apply.
void *fm_layer(void *x, void **weights, double epsilon, const int64_t *lengths, int sequences, int heads, void **totals);
// fm_attend returns the context, and leaves the probabilities in a second handle. It needs the int8 precision.
void *fm_attend(void *queries, void *keys, void *values, const int64_t *lengths, int sequences, int heads, void **totals);
// fm_use_dropout lasts until the session ends.
void fm_use_dropout(int on);
void *fm_dropout(void *t, double rate);
void *fm_bag_mean(void *table, void *rows, void *offsets);

double fm_grad_norm(void **params, int count);
void fm_adamw(void *param, void *mean, void *variance, int64_t step, double rate,
              double decay, double grad_divisor);
void fm_move_toward(void *param, void *target, double share);

#ifdef __cplusplus
}
#endif
