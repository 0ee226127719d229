#include "target/dxil/pack_signature.h"

#include <tuple>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace hlsl2x::dxil {
namespace {

using Elements = llvm::SmallVector<Element*, 16>;

constexpr unsigned kClipCullRows = 2;

/// Within a register, ranks never fall from left to right. Zero is a free component.
uint8_t rankOf(Packing packing) { return packing == Packing::Arbitrary ? 1 : packing == Packing::Generated ? 3 : 2; }

bool isNarrow(const Element& element) { return ir::bitWidth(element.scalar) == 16 && !element.minPrecision; }

/// The hardware cannot index a register that holds one of these.
bool forbidsIndexing(const Element& element) {
  return element.packing == Packing::System || element.packing == Packing::Generated;
}

/// Bit 0: the element goes on in the register above; bit 1: in the one below.
uint8_t linksOf(const Element& element, unsigned row) { return (row > 0 ? 1 : 0) | (row + 1 < element.rows ? 2 : 0); }

struct Register {
  std::array<uint8_t, 4> ranks = {};
  const Element* occupant = nullptr;  ///< Any one: all have the same interpolation and width.
  uint8_t links = 0;
  bool linksFixed = false;

  bool accepts(const Element& element, uint8_t newLinks, unsigned column) const {
    if (!occupant) return true;
    if (occupant->interpolation != element.interpolation || isNarrow(*occupant) != isNarrow(element)) return false;
    if (links != 0 && forbidsIndexing(element)) return false;
    if (linksFixed && (newLinks & ~links) != 0) return false;
    if (element.packing == Packing::TessFactor && (links & ~newLinks) != 0) return false;
    const uint8_t rank = rankOf(element.packing);
    for (unsigned i = 0; i < 4; ++i)
      if (ranks[i] != 0 && (i < column ? ranks[i] > rank : i < column + element.columns || ranks[i] < rank))
        return false;
    return true;
  }
};

class Grid {
 public:
  /// Finds the first place in rows [first, end) for the element, without taking it.
  bool locate(Element& element, unsigned first = 0, unsigned end = kSignatureRows) const {
    // An array of tessellation factors keeps to the last column, leaving the most room for other values.
    const unsigned firstColumn = element.packing == Packing::TessFactor && element.rows > 1 ? 3 : 0;
    for (unsigned row = first; row + element.rows <= std::min(end, kSignatureRows); ++row) {
      for (unsigned column = firstColumn; column + element.columns <= 4; ++column) {
        if (!fits(element, row, column)) continue;
        element.row = static_cast<int>(row);
        element.column = static_cast<int>(column);
        return true;
      }
    }
    element.row = element.column = -1;
    return false;
  }

  bool place(Element& element, unsigned first = 0, unsigned end = kSignatureRows) {
    if (!locate(element, first, end)) return false;
    for (unsigned i = 0; i < element.rows; ++i) {
      Register& target = registers_[element.row + i];
      std::fill_n(target.ranks.begin() + element.column, element.columns, rankOf(element.packing));
      target.occupant = &element;
      target.links |= linksOf(element, i);
      target.linksFixed |= forbidsIndexing(element) || element.packing == Packing::TessFactor;
    }
    return true;
  }

  bool placeAll(const Elements& elements, unsigned first = 0, unsigned end = kSignatureRows) {
    bool all = true;
    for (Element* element : elements) all &= place(*element, first, end);
    return all;
  }

 private:
  bool fits(const Element& element, unsigned row, unsigned column) const {
    for (unsigned i = 0; i < element.rows; ++i)
      if (!registers_[row + i].accepts(element, linksOf(element, i), column)) return false;
    return true;
  }

  std::array<Register, kSignatureRows> registers_;
};

/// Clip and cull distances share two registers of their own, each reserved when a distance first needs it.
class DistanceRegisters {
 public:
  void place(Element& element, Grid& grid) {
    if (!own_.place(element, 0, kClipCullRows)) return;
    if (claim(element, grid))
      element.row = claims_[element.row].row;
    else
      element.row = element.column = -1;
  }

 private:
  bool claim(const Element& element, Grid& grid) {
    const bool needsPair = element.rows > 1;
    if (element.row + element.rows <= claimed_) return !needsPair || claims_[0].row + 1 == claims_[1].row;
    Element& claim = claims_[claimed_] = element;
    claim.columns = 4;
    claim.rows = needsPair && claimed_ == 0 ? kClipCullRows : 1;
    const unsigned next = claims_[0].row + 1;
    if (!(needsPair && claimed_ == 1 ? grid.place(claim, next, next + 1) : grid.place(claim))) return false;
    if (claim.rows > 1) claims_[1].row = claim.row + 1;
    claimed_ += claim.rows;
    return true;
  }

  Grid own_;
  std::array<Element, kClipCullRows> claims_;
  unsigned claimed_ = 0;
};

void packInOrder(const Elements& elements) {
  Grid grid;
  DistanceRegisters distances;
  for (Element* element : elements) {
    if (element->packing == Packing::ClipCull)
      distances.place(*element, grid);
    else
      grid.place(*element);
  }
}

/// Distances that are not arrays form up to two runs, each of which takes the first gap that is wide enough.
void packDistanceRuns(const Elements& distances, Grid& grid) {
  Grid().placeAll(distances, 0, kClipCullRows);
  std::array<Elements, kClipCullRows> runs;
  for (Element* element : distances)
    if (element->isPlaced()) runs[element->row].push_back(element);
  for (const Elements& run : runs) {
    if (run.empty()) continue;
    Element whole = *run.front();
    whole.columns = run.back()->column + run.back()->columns;
    const unsigned row = grid.locate(whole) ? whole.row : kSignatureRows;
    grid.placeAll(run, row, row + 1);
  }
}

void packDistances(const Elements& distances, Grid& grid) {
  if (llvm::all_of(distances, [](const Element* element) { return element->rows == 1; }))
    return packDistanceRuns(distances, grid);
  for (unsigned row = 0; row + kClipCullRows <= kSignatureRows; ++row) {
    Grid trial = grid;
    if (!trial.placeAll(distances, row, row + kClipCullRows)) continue;
    grid = trial;
    return;
  }
}

enum class Group : uint8_t { FullRows, IndexedTessFactors, Arbitrary, System, Distances, Generated };

Group groupOf(const Element& element) {
  switch (element.packing) {
    case Packing::ClipCull: return Group::Distances;
    case Packing::Generated: return Group::Generated;
    case Packing::TessFactor: return element.rows > 1 ? Group::IndexedTessFactors : Group::System;
    case Packing::Arbitrary: return element.columns == 4 ? Group::FullRows : Group::Arbitrary;
    default: return element.columns == 4 ? Group::FullRows : Group::System;
  }
}

void packOptimised(Elements elements) {
  // Addresses break ties, since the elements lie in one array.
  llvm::sort(elements, [](const Element* a, const Element* b) {
    return std::tie(a->interpolation, b->rows, b->columns, a) < std::tie(b->interpolation, a->rows, a->columns, b);
  });
  Grid grid;
  for (Group group : {Group::FullRows, Group::IndexedTessFactors, Group::Arbitrary, Group::System, Group::Distances,
                      Group::Generated}) {
    Elements members = elements;
    llvm::erase_if(members, [&](const Element* element) { return groupOf(*element) != group; });
    if (group == Group::Distances)
      packDistances(members, grid);
    else
      grid.placeAll(members);
  }
}

}  // namespace

void packSignature(Signature& signature, bool optimised) {
  std::array<Elements, kStreams> streams;
  for (Element& element : signature.elements)
    if (element.packing != Packing::Unpacked) streams[element.stream].push_back(&element);
  for (const Elements& elements : streams) {
    if (elements.empty()) continue;
    if (optimised)
      packOptimised(elements);
    else
      packInOrder(elements);
  }
}

}  // namespace hlsl2x::dxil
