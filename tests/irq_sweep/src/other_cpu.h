/* SPDX-License-Identifier: Apache-2.0 */

#ifndef OTHER_CPU_H_
#define OTHER_CPU_H_

#include <stdint.h>

/* Keeps one CPU for an interrupt alone, and stops its timer. All threads then share the other. */
void other_cpu_dedicate(uintptr_t irq, uintptr_t timer_irq);

#endif /* OTHER_CPU_H_ */
