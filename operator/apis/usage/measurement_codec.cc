#include "operator/apis/usage/measurement_codec.h"

#include "operator/apis/usage/integer_fields.h"

namespace spark_operator::apis {
namespace {

using observers::Measurement;
using observers::MemoryPeaks;

constexpr int64_t kLargestSum = int64_t{1} << 44;

constexpr IntegerField<MemoryPeaks> kPeakFields[] = {{"heapMiB", &MemoryPeaks::heap},
                                                     {"liveHeapMiB", &MemoryPeaks::live_heap},
                                                     {"executionMiB", &MemoryPeaks::execution},
                                                     {"storageMiB", &MemoryPeaks::storage},
                                                     {"poolMiB", &MemoryPeaks::pool},
                                                     {"jvmResidentMiB", &MemoryPeaks::jvm_resident},
                                                     {"pythonResidentMiB", &MemoryPeaks::python_resident}};

constexpr IntegerField<Measurement> kSumFields[] = {{"spilledMiB", &Measurement::spilled, kLargestSum},
                                                    {"evictedMiB", &Measurement::evicted, kLargestSum},
                                                    {"inputMiB", &Measurement::input, kLargestSum},
                                                    {"runMillis", &Measurement::run_millis, kLargestSum},
                                                    {"driverGcMillis", &Measurement::driver_gc_millis, kLargestSum},
                                                    {"taskMillis", &Measurement::task_millis, kLargestSum},
                                                    {"taskGcMillis", &Measurement::task_gc_millis, kLargestSum},
                                                    {"slotMillis", &Measurement::slot_millis, kLargestSum},
                                                    {"peakTasks", &Measurement::peak_tasks},
                                                    {"outOfMemoryTasks", &Measurement::out_of_memory_tasks}};

}  // namespace

Json EncodeMeasurement(const Measurement& measurement) {
  Json json = EncodeIntegers(measurement, kSumFields);
  json["driver"] = EncodeIntegers(measurement.driver, kPeakFields);
  json["executor"] = EncodeIntegers(measurement.executor, kPeakFields);
  return json;
}

Measurement DecodeMeasurement(const Json& json) {
  Measurement measurement = DecodeIntegers(json, kSumFields);
  measurement.driver = DecodeIntegers(At(json, "driver"), kPeakFields);
  measurement.executor = DecodeIntegers(At(json, "executor"), kPeakFields);
  return measurement;
}

}  // namespace spark_operator::apis
