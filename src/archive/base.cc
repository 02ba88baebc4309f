#include "archive/base.h"

#include <filesystem>
#include <set>

#include "archive/manifest.h"
#include "archive/plain_file.h"
#include "base/error.h"
#include "base/text.h"

namespace foothill::archive {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostOpenFiles = 4;
constexpr size_t kMostEndings = 16;  // of one name

// These are the name, and then what follows each of its dots.
std::vector<std::string_view> EndingsOf(std::string_view name) {
  std::vector<std::string_view> endings = {name};
  for (size_t dot = name.find('.'); dot < name.size() && endings.size() < kMostEndings;
       dot = name.find('.', dot + 1))
    endings.push_back(name.substr(dot + 1));
  return endings;
}

template <class Body>
auto InBase(const std::string& path, const Body& body) {
  try {
    return body();
  } catch (const std::runtime_error& error) {
    FailInvalid("the base {}: {}", Quoted(path), error.what());
  }
}

}  // namespace

class Base::Contents::OpenFile final : public Window {
 public:
  OpenFile(const std::string& path, const Base& older) : plain_(path) {
    const std::array magic = FileHeader().magic;
    if (std::ranges::equal(Peek(0, magic.size()), magic)) archive_.emplace(path, older);
  }

  Bytes Peek(uint64_t offset, size_t size) override {
    peeked_.resize(std::min<uint64_t>(size, plain_.size() - std::min(offset, plain_.size())));
    return plain_.ReadAt(offset, peeked_);
  }

  std::vector<Tensor> Tensors() {
    return archive_ ? archive_->tensors() : ListTensors(*this, plain_.size()).tensors;
  }

  void Read(uint64_t offset, std::span<uint8_t> bytes) const {
    archive_ ? archive_->ReadInto({{offset, bytes.size(), bytes.data()}})
             : void(plain_.ReadAt(offset, bytes));
  }

 private:
  PlainFile plain_;
  std::optional<Reader> archive_;
  std::vector<uint8_t> peeked_;
};

Base::Base(const std::vector<std::string>& chain) {
  if (chain.size() > kLongestChain)
    FailInvalid("there are {} bases; a chain may have at most {}", chain.size(), kLongestChain);
  for (size_t i = chain.size(); i-- > 0;)
    contents_ = std::make_shared<const Contents>(chain[i], *this);
}

Base::Contents::Contents(const std::string& path, Base older) : older_(std::move(older)) {
  InBase(path, [&] {
    if (!fs::exists(path)) FailInvalid("there is no such file or folder");
    const fs::path whole = fs::absolute(path).lexically_normal();
    name_ = whole.has_filename() ? whole.filename() : whole.parent_path().filename();
    if (!fs::is_directory(whole)) return files_.push_back({whole, name_});
    Manifest::Of(path).RequireNothingLost(path);
    std::set<fs::path> paths;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(whole)) {
      if (entry.is_regular_file()) paths.insert(entry.path());
    }
    for (const fs::path& each : paths) files_.push_back({each, each.lexically_relative(whole)});
  });
  for (size_t file = 0; file < files_.size(); ++file) {
    if (std::string& name = files_[file].name; name.ends_with(".fh")) name.resize(name.size() - 3);
    for (Tensor& tensor : InBase(files_[file].path, [&] { return Opened(file)->Tensors(); })) {
      const BaseTensor& kept = tensors_.emplace_back(BaseTensor{std::move(tensor), file});
      for (const std::string_view ending : EndingsOf(kept.tensor.name))
        by_ending_[ending].push_back(&kept);
    }
  }
  if (tensors_.empty())
    FailInvalid("the base {} has no tensors; it must have safetensors, PyTorch, GGUF or .npy files",
                Quoted(path));
}

Base::Contents::~Contents() = default;

std::shared_ptr<Base::Contents::OpenFile> Base::Contents::Opened(size_t file) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [number, opened] : recently_opened_) {
    if (number == file) return opened;
  }
  if (recently_opened_.size() == kMostOpenFiles) recently_opened_.pop_front();
  return recently_opened_.emplace_back(file, std::make_shared<OpenFile>(files_[file].path, older_))
      .second;
}

const BaseTensor* Base::Contents::Match(const Tensor& tensor, std::string_view file) const {
  for (const std::string_view ending : EndingsOf(tensor.name)) {
    const auto found = by_ending_.find(ending);
    if (found == by_ending_.end()) continue;
    const BaseTensor* best = nullptr;
    const auto rank = [&](const BaseTensor* each) {
      return std::pair(each->tensor.name.size(), files_[each->file].name != file);
    };
    for (const BaseTensor* each : found->second) {
      // A last part alone, such as "weight", says nothing unless it is one of the two names.
      const bool is_telling = ending.find('.') != std::string_view::npos || ending == tensor.name ||
                              ending == each->tensor.name;
      if (is_telling && each->tensor.dtype == tensor.dtype && each->tensor.shape == tensor.shape &&
          each->tensor.bytes == tensor.bytes && (best == nullptr || rank(each) < rank(best)))
        best = each;
    }
    if (best != nullptr) return best;
  }
  return nullptr;
}

std::vector<const BaseTensor*> Base::Contents::Named(std::string_view name) const {
  const auto found = by_ending_.find(name);
  if (found == by_ending_.end()) return {};
  std::vector<const BaseTensor*> named = found->second;
  std::erase_if(named, [&](const BaseTensor* each) { return each->tensor.name != name; });
  return named;
}

void Base::Contents::Read(const BaseTensor& tensor, uint64_t offset,
                          std::span<uint8_t> bytes) const {
  InBase(files_[tensor.file].path,
         [&] { Opened(tensor.file)->Read(tensor.tensor.offset + offset, bytes); });
}

}  // namespace foothill::archive
