// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <vtkCallbackCommand.h>
#include <vtkNew.h>
#include <vtkWeakPointer.h>

#include <string>
#include <utility>
#include <vector>

namespace halvix::test
{

/// Collects the messages of one kind of event, in place of VTK's output window.
class Messages
{
public:
  Messages(vtkObject& source, unsigned long event)
    : source_(&source)
  {
    vtkNew<vtkCallbackCommand> collect;
    collect->SetClientData(this);
    collect->SetCallback([](vtkObject*, unsigned long, void* self, void* message)
      { static_cast<Messages*>(self)->all_.emplace_back(static_cast<const char*>(message)); });
    observer_ = source.AddObserver(event, collect);
  }

  ~Messages()
  {
    if (source_)
    {
      source_->RemoveObserver(observer_);
    }
  }

  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;

  std::vector<std::string> take() { return std::exchange(all_, {}); }

private:
  vtkWeakPointer<vtkObject> source_;
  unsigned long observer_ = 0;
  std::vector<std::string> all_;
};

} // namespace halvix::test
