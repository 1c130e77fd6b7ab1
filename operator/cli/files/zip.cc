#include "operator/cli/files/zip.h"

#include <boost/beast/zlib/deflate_stream.hpp>
#include <boost/crc.hpp>

#include "absl/strings/str_cat.h"

namespace spark_operator::cli {
namespace {

std::string LittleEndian(size_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}
std::string U16(size_t value) { return LittleEndian(value, 2); }
std::string U32(size_t value) { return LittleEndian(value, 4); }

std::string Deflate(const std::string& content) {
  namespace zlib = boost::beast::zlib;
  zlib::deflate_stream stream;
  std::string packed(stream.upper_bound(content.size()), '\0');
  zlib::z_params buffers = {
      .next_in = content.data(), .avail_in = content.size(), .next_out = packed.data(), .avail_out = packed.size()};
  boost::system::error_code end_of_stream;  // With room for the upper bound, it can be nothing else.
  stream.write(buffers, zlib::Flush::finish, end_of_stream);
  packed.resize(buffers.total_out);
  return packed;
}

}  // namespace

std::string Zip(const StringMap& entries) {
  constexpr size_t kVersion = 20;
  constexpr size_t kNamesAreUtf8 = 0x800;
  constexpr size_t kDeflated = 8;
  constexpr size_t kFirstOfJanuary1980 = 0x21;
  std::string files;
  std::string directory;
  for (const auto& [path, content] : entries) {
    boost::crc_32_type checksum;
    checksum.process_bytes(content.data(), content.size());
    const std::string packed = Deflate(content);
    // Both headers of an entry have these fields. The zeros are the time of day and the length of extra fields.
    const std::string fields =
        absl::StrCat(U16(kVersion), U16(kNamesAreUtf8), U16(kDeflated), U16(0), U16(kFirstOfJanuary1980),
                     U32(checksum.checksum()), U32(packed.size()), U32(content.size()), U16(path.size()), U16(0));
    const std::string no_comment_or_attributes(10, '\0');
    absl::StrAppend(&directory, "PK\1\2", U16(kVersion), fields, no_comment_or_attributes, U32(files.size()), path);
    absl::StrAppend(&files, "PK\3\4", fields, path, packed);
  }
  // The zeros are the numbers of disks, and the length of a comment.
  return absl::StrCat(files, directory, "PK\5\6", U32(0), U16(entries.size()), U16(entries.size()),
                      U32(directory.size()), U32(files.size()), U16(0));
}

}  // namespace spark_operator::cli
