#include "core/space.h"

MO_INLINE double converted(const mo_coding *codings, size_t j, double x)
{
    return codings ? mo_decode(codings[j], x) : x;
}

#ifdef MO_OFFLOAD_TAG
static void convert_on_device(mo_strided from, mo_strided to, size_t count, size_t dimension,
                              const mo_coding *codings, int device)
{
    const double *source = from.data;
    double *target = to.data;
    size_t from_point = from.point_stride, from_stride = from.stride;
    size_t to_point = to.point_stride, to_stride = to.stride;
#pragma omp target teams distribute parallel for device(device) defaultmap(none)                   \
    is_device_ptr(source, target, codings)                                                         \
    firstprivate(count, dimension, from_point, from_stride, to_point, to_stride)
    for (size_t cell = 0; cell < count * dimension; cell++) {
        size_t i = cell % count;
        size_t j = cell / count;
        target[i * to_point + j * to_stride] =
            converted(codings, j, source[i * from_point + j * from_stride]);
    }
}
#endif

void mo_convert_points(mo_strided from, mo_strided to, size_t count, size_t dimension,
                       const mo_coding *codings, int device)
{
    if (device != MO_NO_DEVICE) {
#ifdef MO_OFFLOAD_TAG
        convert_on_device(from, to, count, dimension, codings, device);
#endif
        return;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < dimension; j++)
            to.data[i * to.point_stride + j * to.stride] =
                converted(codings, j, from.data[i * from.point_stride + j * from.stride]);
}
