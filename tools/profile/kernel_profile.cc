#include "profile/kernel_profile.h"

namespace foothill::watch {
namespace {

constexpr std::pair<const char*, int64_t LineCounts::*> kLineFields[] = {
    {"calls", &LineCounts::calls},
    {"bytes_in", &LineCounts::bytes_in},
    {"bytes_out", &LineCounts::bytes_out},
    {"rows", &LineCounts::rows},
    {"scalar_accesses", &LineCounts::scalar_accesses},
    {"lanes", &LineCounts::lanes},
    {"lane_capacity", &LineCounts::lane_capacity},
    {"products", &LineCounts::products},
    {"product_capacity", &LineCounts::product_capacity}};

void KeepFuller(MemoryUse& kept, const Json& buffers) {
  MemoryUse made{kept.name, kept.bytes};
  for (const Json& each : buffers) {
    made.buffers.push_back({each.at("file"), each.at("line"), each.at("address"), each.at("bytes"),
                            each.at("buffers"), each.at("is_queue"), each.at("copies")});
  }
  if (made.Used() > kept.Used()) kept = made;
}

LineCounts& LineFor(std::vector<LineCounts>& lines, const Json& record) {
  const LineCounts fresh{record.at("file"), record.at("line"), record.at("instruction")};
  const auto line = std::ranges::find_if(lines, [&](const LineCounts& old) {
    return old.line == fresh.line && old.file == fresh.file && old.instruction == fresh.instruction;
  });
  return line == lines.end() ? lines.emplace_back(fresh) : *line;
}

Json ListOf(const std::vector<BufferUse>& buffers) {
  Json list = Json::array();
  for (const BufferUse& each : buffers) {
    list.push_back({{"file", each.file},
                    {"line", each.line},
                    {"address", each.address},
                    {"bytes", each.bytes},
                    {"buffers", each.buffers},
                    {"is_queue", each.is_queue},
                    {"copies", each.copies}});
  }
  return list;
}

}  // namespace

int64_t MemoryUse::Used() const {
  int64_t end = 0;
  for (const BufferUse& buffer : buffers) end = std::max(end, buffer.address + buffer.bytes);
  return end;
}

void KernelProfile::Add(const Json& launch) {
  kernel = launch.at("kernel");
  soc = launch.at("soc");
  cores = launch.at("cores");
  cube_cores_each = launch.at("cube_cores_each");
  vector_cores_each = launch.at("vector_cores_each");
  ub.bytes = launch.at("ub_bytes");
  ++launches;
  blocks.resize(launch.at("blocks").size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    const Json& block = launch.at("blocks")[i];
    blocks[i].bytes_in += block.at(0).get<int64_t>();
    blocks[i].bytes_out += block.at(1).get<int64_t>();
    blocks[i].lanes += block.at(2).get<int64_t>();
    blocks[i].products += block.at(3).get<int64_t>();
  }
  KeepFuller(ub, launch.at("buffers"));
  for (const Json& each : launch.at("cube_memories")) {
    auto memory =
        std::ranges::find(cube_memories, each.at("name").get<std::string>(), &MemoryUse::name);
    if (memory == cube_memories.end())
      memory = cube_memories.insert(memory, {each.at("name"), each.at("bytes")});
    KeepFuller(*memory, each.at("buffers"));
  }
  for (const Json& each : launch.at("lines")) {
    LineCounts& line = LineFor(lines, each);
    for (const auto& [name, field] : kLineFields) line.*field += each.at(name).get<int64_t>();
  }
  estimate.Add(launch.at("time"));
  for (const Json& each : launch.at("time").at("lines")) {
    LineCounts& line = LineFor(lines, each);
    line.us += each.at("us").get<double>();
    line.conflict_us += each.at("conflict_us").get<double>();
  }
}

void KernelProfiles::Add(const Json& launch) {
  const auto [place, is_new] =
      places_.try_emplace({launch.at("kernel"), launch.at("blocks").size()}, profiles_.size());
  (is_new ? profiles_.emplace_back() : profiles_[place->second]).Add(launch);
}

int64_t KernelProfile::Total(int64_t LineCounts::*field) const {
  int64_t total = 0;
  for (const LineCounts& line : lines) total += line.*field;
  return total;
}

Json ToJson(const KernelProfile& profile) {
  const Estimate& estimate = profile.estimate;
  const auto launches = static_cast<double>(profile.launches);
  Json json = {{"kernel", profile.kernel},
               {"estimated_us", estimate.us / launches},
               {"bound_by", estimate.Bound().pipe},
               {"estimate_note", kEstimateNotice},
               {"gm_share", estimate.Share(estimate.gm_us)},
               {"soc", profile.soc},
               {"cores", profile.cores},
               {"launches", profile.launches},
               {"ub_bytes", profile.ub.bytes},
               {"ub_used", profile.ub.Used()},
               {"cube_cores_each", profile.cube_cores_each},
               {"vector_cores_each", profile.vector_cores_each},
               {"buffers", ListOf(profile.ub.buffers)}};
  for (const auto& [name, field] : kLineFields) json[name] = profile.Total(field);
  for (const char* list : {"pipes", "cube_memories", "blocks", "lines", "advice"})
    json[list] = Json::array();
  for (const PipeTime& each : estimate.pipes)
    json["pipes"].push_back(
        {{"core", each.core}, {"pipe", each.pipe}, {"busy_share", estimate.Share(each.busy_us)}});
  for (const MemoryUse& each : profile.cube_memories) {
    json["cube_memories"].push_back({{"name", each.name},
                                     {"bytes", each.bytes},
                                     {"used", each.Used()},
                                     {"buffers", ListOf(each.buffers)}});
  }
  for (const BlockCounts& each : profile.blocks) {
    json["blocks"].push_back({{"bytes_in", each.bytes_in},
                              {"bytes_out", each.bytes_out},
                              {"lanes", each.lanes},
                              {"products", each.products}});
  }
  for (const LineCounts& each : profile.lines) {
    json["lines"].push_back({{"file", each.file},
                             {"line", each.line},
                             {"instruction", each.instruction},
                             {"estimated_us", each.us / launches}});
    for (const auto& [name, field] : kLineFields) json["lines"].back()[name] = each.*field;
  }
  for (const Advice& each : AdviceFor(profile)) {
    json["advice"].push_back({{"kind", each.kind},
                              {"file", each.where.file},
                              {"line", each.where.line},
                              {"text", each.text},
                              {"estimated_gain", each.gain}});
  }
  return json;
}

}  // namespace foothill::watch
