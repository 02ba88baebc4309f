#include "aicore/observers/profile.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace foothill::checks {

Profile::Counts& Profile::Counts::operator+=(const Counts& other) {
  for (const auto field : {&Counts::calls, &Counts::bytes_in, &Counts::bytes_out, &Counts::rows,
                           &Counts::scalar_accesses, &Counts::lanes, &Counts::capacity,
                           &Counts::products, &Counts::product_capacity}) {
    this->*field += other.*field;
  }
  return *this;
}

Profile::Counts& Profile::Here() {
  if (std::exchange(counted_step_, core_.step()) != core_.step()) {
    counts_ = &lines_[{core_.call().site.file, core_.call().site.line, core_.call().name}];
    ++counts_->calls;
  }
  return *counts_;
}

void Profile::On(const aicore::BufferMade& made) {
  const isa::Site site = core_.call().site;
  if (!known_buffers_.emplace(made.range.begin, made.range.end, site.line).second) return;
  latest_buffer_.Assign(made.range, std::ssize(buffers_));
  buffers_.push_back({made, site});
}

void Profile::On(const aicore::LocalAccessed& access) {
  if (core_.pipe() != isa::Pipe::kMte2 && core_.pipe() != isa::Pipe::kMte3) return;
  const int64_t* latest = latest_buffer_.FirstIn(access.range);
  if (latest == nullptr) return;
  const auto buffer =
      std::find_if(buffers_.rend() - *latest - 1, buffers_.rend(), [&](const Buffer& each) {
        return each.made.range.begin <= access.range.begin &&
               access.range.end <= each.made.range.end;
      });
  if (buffer != buffers_.rend() && std::exchange(buffer->last_step, core_.step()) != core_.step())
    ++(core_.pipe() == isa::Pipe::kMte2 ? buffer->copies_in : buffer->copies_out);
}

void Profile::On(const aicore::GmAccessed& access) {
  Counts& counts = Here();
  (access.how == aicore::GmAccessed::How::kRead ? counts.bytes_in : counts.bytes_out) +=
      access.bytes;
  if (core_.pipe() == isa::Pipe::kScalar) ++counts.scalar_accesses;
}

void Profile::On(const aicore::Copied& copy) {
  const isa::Pipe pipe = core_.pipe();
  if (pipe != isa::Pipe::kVector && pipe != isa::Pipe::kMte1) Here().rows += copy.rows;
}

void Profile::On(const aicore::Computed& work) {
  Here().lanes += work.lanes;
  Here().capacity += work.capacity;
}

void Profile::On(const aicore::Multiplied& work) {
  Here().products += work.product.m * work.product.n * work.product.k;
  Here().product_capacity += work.down * work.across * work.deep * 256 * (256 / work.element_bits);
}

// A Matmul object's banks are drawn one after another, as if they shared the memory.
void Profile::OfferBuffers(isa::Space space) {
  std::vector<Buffer> own;
  std::map<int64_t, int64_t> starts;  // by bank
  int64_t used = 0;
  int64_t copies = 0;
  for (Buffer buffer : buffers_) {
    ByteRange& range = buffer.made.range;
    if (aicore::SpaceOf(range.begin) != space) continue;
    const int64_t origin = range.begin - aicore::OffsetOf(range.begin);
    const int64_t start =
        aicore::IsLibrarys(origin) ? starts.try_emplace(origin, used).first->second : 0;
    range = {range.begin - origin + start, range.end - origin + start};
    used = std::max(used, range.end);
    copies += buffer.Copies();
    own.push_back(buffer);
  }
  const std::tuple rank(used, copies, -core_.number());
  if (own.empty() || (space == isa::Space::kUb && core_.units() == aicore::Units::kCube)) return;
  const auto [best, is_new] = shared_.buffers_.try_emplace(space, rank, own);
  if (rank > best->second.first) best->second = {rank, own};
}

void Profile::On(const aicore::BlockEnded& /*event*/) {
  const std::lock_guard lock(shared_.mutex_);
  shared_.blocks_.resize(static_cast<size_t>(core_.kernel().blocks));
  for (const auto& [line, counts] : lines_) {
    shared_.lines_[line] += counts;
    shared_.blocks_[static_cast<size_t>(core_.block())] += counts;
  }
  for (int64_t i = 0; i < aicore::kLocalSpaces; ++i) OfferBuffers(static_cast<isa::Space>(i));
  lines_.clear();
  buffers_.clear();
  known_buffers_.clear();
  latest_buffer_.Clear();
  counted_step_ = 0;
}

nlohmann::json Profile::Shared::Json(const aicore::Kernel& kernel) const {
  using nlohmann::json;
  const aicore::Layout layout(kernel.type, kernel.blocks, *kernel.soc);
  json record = {{"record", "launch"},
                 {"kernel", kernel.name},
                 {"soc", kernel.soc->name},
                 {"cores", layout.BlocksAtOnce()},
                 {"cube_cores_each", layout.cubes()},
                 {"vector_cores_each", layout.vectors()},
                 {"ub_bytes", kernel.soc->unified_buffer_bytes}};
  json& blocks = record["blocks"] = json::array();
  for (const Counts& block : blocks_)
    blocks.push_back({block.bytes_in, block.bytes_out, block.lanes, block.products});
  record["buffers"] = json::array();
  json& memories = record["cube_memories"] = json::array();
  for (const auto& [space, best] : buffers_) {
    json buffers = json::array();
    for (const Buffer& buffer : best.second) {
      buffers.push_back({{"file", buffer.site.file},
                         {"line", buffer.site.line},
                         {"address", buffer.made.range.begin},
                         {"bytes", buffer.made.range.end - buffer.made.range.begin},
                         {"buffers", buffer.made.copies},
                         {"is_queue", buffer.made.is_queue},
                         {"copies", buffer.Copies()}});
    }
    if (space == isa::Space::kUb) {
      record["buffers"] = buffers;
    } else {
      memories.push_back({{"name", aicore::NameOf(space)},
                          {"bytes", aicore::CapacityOf(space, *kernel.soc)},
                          {"buffers", buffers}});
    }
  }
  json& lines = record["lines"] = json::array();
  for (const auto& [line, counts] : lines_) {
    const auto& [file, number, instruction] = line;
    lines.push_back({{"file", file},
                     {"line", number},
                     {"instruction", instruction},
                     {"calls", counts.calls},
                     {"bytes_in", counts.bytes_in},
                     {"bytes_out", counts.bytes_out},
                     {"rows", counts.rows},
                     {"scalar_accesses", counts.scalar_accesses},
                     {"lanes", counts.lanes},
                     {"lane_capacity", counts.capacity},
                     {"products", counts.products},
                     {"product_capacity", counts.product_capacity}});
  }
  return record;
}

}  // namespace foothill::checks
